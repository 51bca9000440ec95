import { address } from "./place.js";

const TOKEN = "podledger.token";
const PATIENCE_MS = 60_000;

/** Why there is no answer. The status is 0 where the server was not reached. */
export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
    /** Asking again may help. */
    this.passing = status === 0 || status >= 500;
  }
}

/** It lasts as long as the tab, and is never part of an address. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

export async function call(path, query, options = {}) {
  let response;
  try {
    response = await fetch(address(["v1", ...path], query), {
      headers: token.get() ? { Authorization: `Bearer ${token.get()}` } : {},
      signal: AbortSignal.timeout(PATIENCE_MS),
      ...options,
    });
  } catch {
    throw new Refusal(0, "the server cannot be reached");
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.detail ?? `the server answered with HTTP ${response.status}`);
  }
  return response;
}

export async function ask(path, query = {}, options = {}) {
  return (await call(path, query, options)).json();
}

/** For a part that a view can do without: a refusal becomes `{refused, passing}`, to be shown in its place. */
export async function attempt(path, query, options) {
  try {
    return await ask(path, query, options);
  } catch (error) {
    if (error instanceof Refusal) {
      return { refused: error.message, passing: error.passing };
    }
    throw error;
  }
}
