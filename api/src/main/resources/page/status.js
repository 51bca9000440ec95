import { ask } from "./api.js";
import { badge, card, heading, notice, remark, sentence } from "./parts.js";
import { list } from "./table.js";
import { age, counted, moment, number } from "./units.js";

const WORST_FIRST = ["stale", "live", "unwatched", "absent"];
const MOST_NAMED = 4;

export async function status() {
  const answer = await ask(["status"]);
  return {
    title: "Status",
    allClusters: true,
    content: [
      heading([], "Status"),
      !answer.ready && notice("warn", sentence(answer.detail)),
      (answer.problems ?? []).map((problem) => notice("warn", sentence(problem))),
      answer.clusters.toSorted((one, other) => other.freshness.stale - one.freshness.stale).map(cluster),
    ],
  };
}

function cluster(line) {
  const { namespaces, origin } = line.source;
  const silent = line.freshness.stale && line.freshness.ageSeconds > 20;
  const facts = [
    line.retired ? "Retired" : `Last heard ${age(line.freshness.ageSeconds)} ago`,
    namespaces ? `watches only ${namespaces.join(", ")} (--namespaces)` : "watches all namespaces",
    line.metrics && `metrics are ${line.metrics.state}`,
    line.unreadable !== undefined && counted(line.unreadable, "unreadable object"),
  ];
  const kinds = line.kinds.toSorted((one, other) => WORST_FIRST.indexOf(one.state) - WORST_FIRST.indexOf(other.state));
  const named = ({ kinds: all }) => all.slice(0, MOST_NAMED).map((kind) => kind.split(".")[0]).join(", ") + (all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : "");
  return card(`cluster-${line.cluster}`, [`${line.cluster} (${origin}) `, !line.retired && badge(line.freshness.stale ? "stale" : "live")],
    remark(facts.filter(Boolean).join(" · ")),
    silent && notice("bad", "Its ingester is not being heard: check that it runs, and can reach Kafka."),
    list(`blind-${line.cluster}`, [
      { title: "Blind from", value: (blind) => moment(blind.since) },
      { title: "Until", value: (blind) => moment(blind.until) },
      { title: "Kinds", value: (blind) => blind.kinds.join(" "), cell: named },
    ], line.blindIntervals.toReversed(), { empty: "No blind interval has ended." }),
    list(`kinds-${line.cluster}`, [
      { title: "Kind", value: (kind) => kind.kind },
      { title: "State", value: (kind) => kind.state, cell: (kind) => badge(kind.state) },
      { title: "Reason", cell: (kind) => [kind.state === "absent" ? "the cluster has no CRD for it" : kind.reason, kind.since && ` since ${moment(kind.since)}`] },
      { title: "Objects", numeric: true, value: (kind) => kind.objects, cell: (kind) => kind.objects !== undefined && number(kind.objects) },
    ], kinds));
}
