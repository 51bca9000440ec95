// Shows the view that the address names, and keeps it up to date.
import { advice } from "./advice.js";
import { ask, Refusal, round } from "./api.js";
import { application } from "./application.js";
import { clockOf, timeZone } from "./clock.js";
import { cost } from "./cost.js";
import { h, patch } from "./dom.js";
import { fit } from "./fit.js";
import { frame } from "./frame.js";
import { namespace } from "./namespace.js";
import { overview } from "./overview.js";
import { heading, notice, remark, sentence } from "./parts.js";
import { here, linkTo, linkWith } from "./place.js";
import { report } from "./report.js";
import { run, runs } from "./runs.js";
import { signedOut, signIn } from "./signin.js";
import { status } from "./status.js";
import { teams } from "./teams.js";

const PAUSE_MS = 2000;
/** An open page should keep the server busy for at most about a tenth of the time. */
const PAUSE_PER_WORK = 9;
const LONGEST_PAUSE_MS = 15_000;
const OVERDUE_MS = 5000;
const LOADING_MS = 700;
const OUTDATED_MS = 2 * LONGEST_PAUSE_MS;

/** By section, and then by how many more segments the address has. */
const VIEWS = new Map(Object.entries({
  namespaces: { 0: overview, 1: namespace, 3: application },
  runs: { 0: runs, 1: run },
  teams: { 0: teams },
  advice: { 0: advice },
  fit: { 0: fit },
  cost: { 0: cost },
  report: { 0: report },
  status: { 0: status },
}));
const REFUSALS = { 400: "Not understood", 403: "Not for this token", 404: "Not found", 422: "Not on record" };

const root = document.getElementById("app");
let shown;
let loadedAt = 0;
let turn = 0;
let timer;

function viewOf({ path: [section = "namespaces", ...rest], query }) {
  const view = VIEWS.get(section)?.[rest.length];
  if (!view) {
    throw new Refusal(404, "there is no such page");
  } else if (!clockOf(timeZone())) {
    throw new Refusal(400, "the zone must be a name such as Europe/Berlin or UTC, or an offset such as +02:00");
  }
  return view(query, ...rest);
}

function refused(error, { clusters = [], cluster, place }) {
  const title = REFUSALS[error.status] ?? "No answer yet";
  const elsewhere = (line) => (cluster ? linkWith({ cluster: line.cluster }) : linkTo([], { cluster: line.cluster, at: "" }));
  const others = clusters.filter((line) => !cluster || (line !== cluster && place.path.length > 1 && error.status));
  return {
    title,
    failed: true,
    content: [
      heading([["Namespaces", []]], title),
      notice("warn", sentence(error.message)),
      others.length > 0 && h("p", { id: "clusters" }, cluster ? "Look for it in:" : "You can open:", others.map((line) => [" ", h("a", { href: elsewhere(line) }, line.cluster)])),
    ],
  };
}

/** What was shown `before` is of the same place, and stays if nothing better can be had. With `same`, it is of the same question too. */
async function load(before, same) {
  const state = { place: here(), clusters: shown?.clusters };
  const { marks } = round;
  const kept = (trouble) => before && !before.view.failed && { ...before, trouble, superseded: subjectOf(before.place) !== subjectOf(here()) };
  try {
    const { clusters } = await ask(["status"]);
    const usual = (clusters.find((line) => !line.retired) ?? clusters[0])?.cluster;
    // A link must show the same figures to everyone, and for good. A report that names no cluster takes them all.
    history.replaceState(history.state, "", linkWith({ zone: timeZone(), cluster: here().query.cluster ?? (here().path[0] !== "report" && usual) }));
    const place = here();
    Object.assign(state, { place, clusters, grant: round.grant, cluster: clusters.find((line) => line.cluster === (place.query.cluster ?? usual)) });
    if (same && before.view.settled && before.clusters && before.grant === state.grant) {
      return { ...state, view: before.view, trouble: marks.trouble };
    } else if (before && before.grant !== state.grant) {
      round.kept = new Map();
      [...round.answers.keys()].filter((key) => key !== "status").forEach((key) => round.answers.delete(key));
    }
    const view = await viewOf(place);
    if (!marks.trouble && !marks.lacking && marks === round.marks) {
      round.kept = new Map(round.answers);
    }
    round.answers.forEach((answer, key) => round.kept.set(key, answer));
    return (marks.lacking && !before?.lacking && kept(marks.lacking))
      || { ...state, view: { ...view, settled: view.settled && !marks.outdated && !marks.lacking }, trouble: marks.trouble, lacking: marks.lacking };
  } catch (error) {
    if (error.status === 401) {
      round.kept = new Map();
      return { place: state.place, view: error.byProxy ? signedOut() : signIn() };
    }
    return (error.passing && kept(error.message)) || { ...state, view: refused(error, state) };
  }
}

/** What decides the figures, and not only how a list of them is shown. */
function subjectOf({ path, query }) {
  return JSON.stringify([path, Object.entries(query).filter(([name]) => !name.includes("."))]);
}

function show(state) {
  const moved = shown && shown.place.path.join("/") !== state.place.path.join("/");
  const arrived = moved || (shown?.view.loading && !state.view.loading);
  if (moved) {
    root.replaceChildren();
  }
  patch(root, frame({ ...state, content: moved || state.view !== shown?.view ? state.view.content : undefined }));
  shown = state;
  document.title = `${state.view.title} · podledger`;
  if (arrived) {
    scrollTo(0, history.state?.top ?? 0);
    root.querySelector("h1").focus({ preventScroll: true });
  }
}

/** A view that cannot be had again stays, and is marked. */
async function refresh({ afresh, reuse }) {
  clearTimeout(timer);
  const own = ++turn;
  const began = performance.now();
  const place = here();
  const same = shown && subjectOf(shown.place) === subjectOf(place);
  round.begin(same && (shown.view.settled ? reuse || !afresh : reuse && !shown.trouble));
  if (!reuse || shown?.trouble) {
    round.answers.delete("status");
  }
  root.ariaBusy = String(Boolean(afresh));
  // What is shown meanwhile must not pass for current, nor for another place's, least of all in a tab that was hidden for hours.
  const elsewhere = shown && (shown.place.path.join("/") !== place.path.join("/") || ["cluster", "at"].some((name) => shown.place.query[name] !== place.query[name]));
  const loading = { title: "Loading", loading: true, failed: true, content: [heading([], "Loading"), remark("The server has yet to answer.")] };
  timer = elsewhere
    ? setTimeout(() => show({ place, clusters: shown.clusters, cluster: shown.clusters?.find((line) => line.cluster === place.query.cluster), view: loading }), LOADING_MS)
    : setTimeout(() => shown && show({ ...shown, trouble: "the server has yet to answer" }), Date.now() - loadedAt > OUTDATED_MS ? 0 : OVERDUE_MS);
  const state = await load(elsewhere ? undefined : shown, same && !afresh);
  if (own === turn) {
    clearTimeout(timer);
    loadedAt = Date.now();
    root.ariaBusy = "false";
    const pause = state.trouble ? PAUSE_MS : Math.min(LONGEST_PAUSE_MS, Math.max(PAUSE_MS, PAUSE_PER_WORK * (performance.now() - began)));
    timer = setTimeout(() => document.hidden || refresh({}), pause);
    show(state);
  }
}

// The browser would scroll back before the rows are there.
history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ top: scrollY }, ""), { capture: true });
addEventListener("hashchange", () => refresh({ afresh: true, reuse: true }));
addEventListener("refresh", ({ detail }) => refresh({ afresh: true, reuse: detail?.reuse }));
document.addEventListener("visibilitychange", () => document.hidden || refresh({}));
addEventListener("keydown", (event) => {
  const search = root.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});
refresh({ afresh: true });
