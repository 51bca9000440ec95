// Shows the view that the address names, and keeps it up to date.
import { ask, Refusal } from "./api.js";
import { application } from "./application.js";
import { cost } from "./cost.js";
import { patch } from "./dom.js";
import { fit } from "./fit.js";
import { frame } from "./frame.js";
import { namespace } from "./namespace.js";
import { overview } from "./overview.js";
import { heading, notice, sentence } from "./parts.js";
import { here } from "./place.js";
import { report } from "./report.js";
import { signIn } from "./signin.js";
import { status } from "./status.js";

const PAUSE_MS = 2000;
/** An open page should keep the server busy for at most about a tenth of the time. */
const PAUSE_PER_WORK = 9;
const LONGEST_PAUSE_MS = 15_000;
const OVERDUE_MS = 10_000;
const OUTDATED_MS = 2 * LONGEST_PAUSE_MS;

const root = document.getElementById("app");
let shown;
let loadedAt = 0;
let turn = 0;
let timer;

function viewOf({ path, query }, known) {
  const [section, ...rest] = path;
  if (section === undefined || (section === "namespaces" && rest.length === 0)) {
    return overview(query);
  } else if (section === "namespaces" && [1, 3].includes(rest.length)) {
    return (rest.length === 1 ? namespace : application)(query, ...rest);
  } else if (section === "status") {
    return status(known);
  } else if (["fit", "report", "cost"].includes(section)) {
    return { fit, report, cost }[section](query);
  }
  throw new Refusal(404, "there is no such page");
}

function refused(error) {
  const title = { 403: "Not for this token", 404: "Not found", 422: "Not on record" }[error.status] ?? "No answer yet";
  return { title, failed: true, content: [heading([["Namespaces", []]], title), notice("warn", sentence(error.message))] };
}

async function load(place, before) {
  const state = { place, hash: location.hash };
  try {
    const known = await ask(["status"]);
    const { clusters } = known;
    const name = place.query.cluster ?? (clusters.find((line) => !line.retired) ?? clusters[0])?.cluster;
    Object.assign(state, { clusters, cluster: clusters.find((line) => line.cluster === name) });
    // A report that names no cluster takes them all.
    const query = place.path[0] === "report" ? place.query : { ...place.query, cluster: name };
    return { ...state, view: before?.view.settled && before.clusters ? before.view : await viewOf({ ...place, query }, known) };
  } catch (error) {
    if (error.status === 401) {
      return { ...state, view: signIn() };
    }
    return error.passing && before && !before.view.failed ? { ...before, trouble: error.message } : { ...state, view: refused(error) };
  }
}

function show(state) {
  const moved = shown && shown.place.path.join("/") !== state.place.path.join("/");
  if (moved) {
    root.replaceChildren();
  }
  patch(root, frame({ ...state, content: moved || state.view !== shown?.view ? state.view.content : undefined }));
  shown = state;
  document.title = `${state.view.title} · podledger`;
  if (moved) {
    scrollTo(0, 0);
    root.querySelector("h1").focus({ preventScroll: true });
  }
}

/** Unless it is asked for afresh, a view that cannot be had again stays, and is marked. */
async function refresh(afresh) {
  clearTimeout(timer);
  const own = ++turn;
  const began = performance.now();
  const before = !afresh && shown?.hash === location.hash ? shown : undefined;
  root.ariaBusy = String(!before);
  // What is shown meanwhile must not pass for current, least of all in a tab that was hidden for hours.
  timer = setTimeout(() => shown && show({ ...shown, trouble: "the server has yet to answer" }), Date.now() - loadedAt > OUTDATED_MS ? 0 : OVERDUE_MS);
  const state = await load(here(), before);
  if (own === turn) {
    clearTimeout(timer);
    loadedAt = Date.now();
    root.ariaBusy = "false";
    const pause = Math.min(LONGEST_PAUSE_MS, Math.max(PAUSE_MS, PAUSE_PER_WORK * (performance.now() - began)));
    timer = setTimeout(() => document.hidden || refresh(false), pause);
    show(state);
  }
}

addEventListener("hashchange", () => refresh(true));
addEventListener("refresh", () => refresh(true));
document.addEventListener("visibilitychange", () => document.hidden || refresh(false));
addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});
refresh(true);
