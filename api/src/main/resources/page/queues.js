// Kueue's ClusterQueues: what each may have, who has it, and who waits.
import { h } from "./dom.js";
import { badge, card, remark } from "./parts.js";
import { applicationLink } from "./place.js";
import { list, table } from "./table.js";
import { age, human, nameOf } from "./units.js";

const SHOWN = 10;

/** Nothing where there are none. With `inFull`, also who is in each queue that has waiters. */
export function queuesCard({ items = [], freshness }, inFull) {
  return items.length > 0 && card("queues", "Kueue's queues", quotas(items),
    inFull && items.filter((queue) => queue.waiters.length > 0).map((queue) => [
      members(`Waiting in ${queue.name}, the oldest first`, queue.waiters, queue.scarcest, freshness),
      members(`Who has its ${nameOf(queue.scarcest)}`, [...queue.holders, ...queue.neighbours].filter((one) => one.amount[queue.scarcest]), queue.scarcest, freshness),
    ]));
}

/** What waits has no flavor yet, so it stands in its resource's first row. */
function quotas(queues) {
  const rows = queues.toSorted((one, other) => other.pending - one.pending).flatMap((queue) => queue.quotas.map((quota, at) => ({
    ...quota, queue, waiting: queue.quotas.findIndex((one) => one.resource === quota.resource) === at ? queue.waiting[quota.resource] ?? 0 : undefined,
  })));
  const amount = (title, figure) => ({ title, numeric: true, cell: (row) => (row[figure] === undefined ? "" : human(row.resource, row[figure])) });
  return list("queues", [
    { title: "Queue", value: (row) => row.queue.name, cell: (row) => [row.queue.name, row.queue.inactive && badge(row.queue.inactive, "warn")] },
    { title: "Flavor", value: (row) => row.flavor },
    { title: "Resource", value: (row) => nameOf(row.resource) },
    amount("Nominal", "nominal"), amount("Used", "used"), amount("Borrowed", "borrowed"), amount("Available", "available"), amount("Waiting", "waiting"),
  ], rows, { key: (row) => `${row.queue.name}/${row.flavor}/${row.resource}`, empty: "These queues have no quota." });
}

function members(title, all, key, { asOf }) {
  return all.length > 0 && [
    table([
      { title, cell: (row) => h("a", { href: applicationLink(row.namespace, row) }, row.name) },
      { title: "Namespace", cell: (row) => row.namespace },
      { title: "Queue", cell: (row) => row.clusterQueue },
      { title: "Age", numeric: true, cell: (row) => row.since && age((Date.parse(asOf) - Date.parse(row.since)) / 1000) },
      { title: nameOf(key), numeric: true, cell: (row) => human(key, row.amount[key]) },
    ], all.slice(0, SHOWN)),
    all.length > SHOWN && remark(`These are the first ${SHOWN}.`),
  ];
}
