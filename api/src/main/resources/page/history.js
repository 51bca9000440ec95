import { attempt } from "./api.js";
import { millisOf, moment } from "./clock.js";
import { h } from "./dom.js";
import { card, remark, select, unlessRefused } from "./parts.js";
import { windowOf } from "./time.js";
import { counted, CPU, human, keysOf, nameOf, PODS } from "./units.js";
import "./chart.js";

const LISTED = 3;

/** The window that was chosen; or, if that is a length and the chosen instant is further back, so long around the instant. */
export function windowAround(query, usual) {
  const window = windowOf(query, usual);
  const [length, at] = [millisOf(window.since), Date.parse(query.at)];
  return !window.until && at < Date.now() - length
    ? { since: new Date(at - length / 2).toISOString(), until: new Date(at + length / 2).toISOString() }
    : window;
}

export function askHistory(namespace, query) {
  return attempt(["namespaces", namespace, "history"], { cluster: query.cluster, points: 240, ...windowAround(query, "1d") });
}

export function historyCard(answer, query) {
  const keys = [...keysOf(answer.items?.map((point) => point.committed) ?? []), PODS];
  const key = keys.find((one) => nameOf(one) === query.resource) ?? CPU;
  return card("history", "Held and committed",
    h("div", { class: "controls corner" }, select("Resource", "resource", nameOf(key), keys.map(nameOf))),
    unlessRefused(answer, (history) => history.items.length === 0 ? remark("Nothing is known of that time yet.") : [
      h("history-chart", { model: { history, key, at: query.at }, role: "img", "aria-label": describe(history, key) }),
      remark(`Means over each step${history.partial ? ", as far as there are records" : ""}. Click to see that instant. ${blindness(history.blindIntervals)}`),
    ]));
}

function describe({ items, since, until }, key) {
  const most = (figure) => human(key, Math.max(...items.map((point) => point[figure][key] ?? 0)));
  return `From ${moment(since)} to ${moment(until)}, the highest means are ${most("held")} ${nameOf(key)} held and ${most("committed")} committed`;
}

function blindness(intervals) {
  const latest = intervals.slice(-LISTED).map((blind) => `${moment(blind.since)} to ${moment(blind.until)}`);
  return intervals.length === 0 ? "" : `Shaded: ${counted(intervals.length, "blind interval")}, where only what Kubernetes dates is certain` +
    ` (${intervals.length > LISTED ? "lately " : ""}${latest.join(", ")}).`;
}
