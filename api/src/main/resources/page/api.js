import { address } from "./place.js";

const TOKEN = "podledger.token";
const PATIENCE_MS = 10_000;
const LONG_PATIENCE_MS = 60_000;
/** As many as a browser keeps open to one server. */
const CONNECTIONS = 6;
const PROBE_MS = 1_000;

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

/** What is being asked for the view on the screen. */
export const round = {
  /** Changes with the token's rights, and is "all" if it is not confined. */
  grant: undefined,
  answers: new Map(),
  /** The last answer to each question that is on the screen. It stands in while no newer one can be had. */
  kept: new Map(),
  /** Why a kept answer stands in; whether one of a view's own does; and why a part has no answer at all. */
  marks: {},
  calls: new AbortController(),
  /** Drops the calls that are under way, so that hung ones do not use up the browser's connections. With `reuse`, answers stay. */
  begin(reuse) {
    this.calls.abort();
    this.calls = new AbortController();
    this.answers = reuse ? this.answers : new Map();
    this.marks = {};
  },
};

/** A network that lost one connection in silence has lost the browser's other idle ones too, and each would cost a whole wait. */
function dropDeadConnections() {
  for (let i = 0; i < CONNECTIONS; i++) {
    fetch(import.meta.url, { method: "HEAD", cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(PROBE_MS) }).catch(() => {});
  }
}

/** Gives what `read` makes of the response. */
export async function call(path, query, read, options = {}) {
  try {
    const response = await fetch(address(["v1", ...path], query), {
      headers: token.get() ? { Authorization: `Bearer ${token.get()}` } : {},
      signal: AbortSignal.any([AbortSignal.timeout(path[0] === "report" || query.at || query.since ? LONG_PATIENCE_MS : PATIENCE_MS), ...(options.lasting ? [] : [round.calls.signal])]),
      redirect: "manual",
      ...options,
    });
    if (!response.ok) {
      const problem = await response.json().catch(() => ({}));
      // podledger never redirects, and its own refusals say why.
      if (response.type === "opaqueredirect" || ([401, 403].includes(response.status) && !problem.detail)) {
        throw Object.assign(new Refusal(401, "the proxy asks for a sign-in"), { byProxy: true });
      }
      throw new Refusal(response.status, problem.detail ?? `the server answered with HTTP ${response.status}`);
    }
    round.grant = response.headers.get("Podledger-Grant");
    return await read(response);
  } catch (error) {
    if (error.name === "TimeoutError") {
      dropDeadConnections();
    }
    throw error instanceof Refusal ? error : new Refusal(0, error instanceof SyntaxError ? "the server's answer was cut short" : "the server cannot be reached");
  }
}

/** Each answer has, as `heard`, how the clusters stood when it was given. */
export async function ask(path, query = {}, options = {}) {
  const { answers, marks } = round;
  const key = address(path, query) + (options.body ?? "");
  try {
    if (!answers.has(key)) {
      if (marks.away) {
        throw marks.away;
      }
      const answer = await call(path, query, (response) => response.json(), options);
      answers.set(key, { ...answer, heard: answers.get("status")?.clusters });
    }
    return answers.get(key);
  } catch (error) {
    if (!error.passing || marks !== round.marks || !round.kept.has(key)) {
      throw error;
    }
    Object.assign(marks, { trouble: error.message, outdated: marks.outdated || key !== "status" }, error.status === 0 && { away: error });
    return round.kept.get(key);
  }
}

/** For a part that a view can do without: a refusal becomes `{refused, passing}`, to be shown in its place. */
export async function attempt(path, query, options) {
  try {
    return await ask(path, query, options);
  } catch (error) {
    // If the server itself is away, the whole view is marked.
    if (error instanceof Refusal && error.status !== 0) {
      round.marks.lacking ||= error.passing && error.message;
      return { refused: error.message, passing: error.passing, status: error.status };
    }
    throw error;
  }
}
