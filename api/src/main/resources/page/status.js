import { badge, card, heading, notice, remark, sentence, table } from "./parts.js";
import { age, counted, moment, number } from "./units.js";

export function status(answer) {
  return {
    title: "Status",
    content: [
      heading([], "Status"),
      !answer.ready && notice("warn", sentence(answer.detail)),
      (answer.problems ?? []).map((problem) => notice("warn", sentence(problem))),
      answer.clusters.map(cluster),
    ],
  };
}

function cluster(line) {
  const facts = [
    line.retired ? "Retired" : `Last heard ${age(line.freshness.ageSeconds)} ago`,
    line.metrics && `metrics are ${line.metrics.state}`,
    line.unreadable !== undefined && counted(line.unreadable, "unreadable object"),
  ];
  return card(`cluster-${line.cluster}`, `${line.cluster} (${line.source.origin})`,
    remark(facts.filter(Boolean).join(" · ")),
    table([
      { title: "Kind", cell: (kind) => kind.kind },
      { title: "State", cell: (kind) => badge(kind.state) },
      { title: "Objects", numeric: true, cell: (kind) => kind.objects !== undefined && number(kind.objects) },
      { title: "Reason", cell: (kind) => [kind.state === "absent" ? "the cluster has no CRD for it" : kind.reason, kind.since && ` since ${moment(kind.since)}`] },
    ], line.kinds),
    table([
      { title: "Blind from", cell: (blind) => moment(blind.since) },
      { title: "Until", cell: (blind) => moment(blind.until) },
      { title: "Kinds", numeric: true, cell: (blind) => blind.kinds.length },
    ], line.blindIntervals.toReversed(), { empty: "No blind interval has ended." }));
}
