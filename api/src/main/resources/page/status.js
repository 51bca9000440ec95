import { ask, attempt } from "./api.js";
import { moment } from "./clock.js";
import { h } from "./dom.js";
import { badge, card, heading, notice, remark, sentence, someOf, unlessRefused } from "./parts.js";
import { list, MOST_ROWS } from "./table.js";
import { windowOf } from "./time.js";
import { age, counted, number } from "./units.js";

const WORST_FIRST = ["stale", "live", "unwatched", "absent"];
const MOST_NAMED = 4;

export async function status(query) {
  const answer = await ask(["status"]);
  const lines = answer.clusters.toSorted((one, other) => (other.cluster === query.cluster) - (one.cluster === query.cluster) || other.freshness.stale - one.freshness.stale);
  const blind = await Promise.all(lines.map((line) => attempt(["blind-intervals"], { cluster: line.cluster, limit: MOST_ROWS, ...windowOf(query) })));
  return {
    title: "Status",
    usualTime: "now, and all that is on record",
    allClusters: true,
    content: [
      heading([], "Status"),
      !answer.ready && notice("warn", sentence(answer.detail)),
      (answer.problems ?? []).map((problem) => notice("warn", sentence(problem))),
      lines.map((line, index) => cluster(line, blind[index])),
    ],
  };
}

function blindList(line, { items, continue: cutOff }) {
  const kinds = ({ kinds: all }) => all.length <= MOST_NAMED
    ? all.join(", ")
    : h("details", {}, h("summary", {}, someOf(all.map((kind) => kind.split(".")[0]), MOST_NAMED)), h("span", { class: "prose" }, all.join(", ")));
  return list(`blind-${line.cluster}`, [
    { title: "Blind from", value: (blind) => moment(blind.since) },
    { title: "Until", value: (blind) => moment(blind.until) },
    { title: "Kinds", value: (blind) => blind.kinds.join(" "), cell: kinds },
  ], items, { first: 10, cutOff, key: (blind) => `${blind.since} ${blind.kinds[0]}`, empty: "No blind interval is on record for that time." });
}

function cluster(line, blind) {
  const { namespaces, origin } = line.source;
  const silent = line.freshness.stale && line.freshness.ageSeconds > 20;
  const facts = [
    line.retired ? "Retired" : `Its ingester was last heard ${age(line.freshness.ageSeconds)} ago`,
    namespaces ? `watches only ${namespaces.join(", ")} (--namespaces)` : "watches all namespaces",
    line.metrics && `metrics are ${line.metrics.state}`,
    line.unreadable !== undefined && counted(line.unreadable, "unreadable object"),
  ];
  const kinds = line.kinds.toSorted((one, other) => WORST_FIRST.indexOf(one.state) - WORST_FIRST.indexOf(other.state));
  return card(`cluster-${line.cluster}`, [`${line.cluster} (${origin}) `, !line.retired && badge(line.freshness.stale ? "stale" : "live")],
    remark(facts.filter(Boolean).join(" · ")),
    silent && notice("bad", "Its ingester is not being heard: check that it runs, and can reach Kafka."),
    unlessRefused(blind, () => blindList(line, blind)),
    list(`kinds-${line.cluster}`, [
      { title: "Kind", value: (kind) => kind.kind },
      { title: "State", value: (kind) => kind.state, cell: (kind) => badge(kind.state) },
      { title: "Reason", cell: (kind) => [kind.state === "absent" ? "the cluster has no CRD for it" : kind.reason, kind.since && ` since ${moment(kind.since)}`] },
      { title: "Objects", numeric: true, value: (kind) => kind.objects, cell: (kind) => kind.objects !== undefined && number(kind.objects) },
    ], kinds));
}
