import { attempt } from "./api.js";
import "./chart.js";
import { h } from "./dom.js";
import { card, remark, select, unlessRefused } from "./parts.js";
import { counted, CPU, human, keysOf, moment, nameOf, PODS } from "./units.js";

const HOURS = new Map([["1h", 1], ["6h", 6], ["1d", 24], ["3d", 72], ["7d", 168], ["30d", 720]]);
const LISTED = 3;

const rangeOf = (query) => (HOURS.has(query.range) ? query.range : "1d");

/** Up to now; or, if the chosen instant is further back than that, around it. */
export function windowOf(query) {
  const length = HOURS.get(rangeOf(query)) * 3_600_000;
  const at = Date.parse(query.at);
  return at < Date.now() - length
    ? { since: new Date(at - length / 2).toISOString(), until: new Date(at + length / 2).toISOString() }
    : { since: rangeOf(query) };
}

export function askHistory(namespace, query) {
  return attempt(["namespaces", namespace, "history"], { cluster: query.cluster, points: 240, ...windowOf(query) });
}

export function historyCard(answer, query) {
  const keys = [...keysOf(answer.items?.map((point) => point.committed) ?? []), PODS];
  const key = keys.find((one) => nameOf(one) === query.resource) ?? CPU;
  return card("history", "Held and committed",
    h("div", { class: "controls corner" },
      select("Resource", "resource", nameOf(key), keys.map(nameOf)),
      select("Over", "range", rangeOf(query), [...HOURS.keys()])),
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
