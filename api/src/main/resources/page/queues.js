// Kueue's ClusterQueues: what each may have, who has it, and who waits.
import { h } from "./dom.js";
import { badge, card } from "./parts.js";
import { applicationLink } from "./place.js";
import { list } from "./table.js";
import { age, exact, nameOf } from "./units.js";

const SHOWN = 10;
/** The server lists no more of a queue's members. */
const MOST_LISTED = 50;

/** Nothing where there are none. With `inFull`, also who is in each queue that has waiters. */
export function queuesCard({ items = [], freshness }, inFull) {
  return items.length > 0 && card("queues", "Kueue's queues", quotas(items),
    inFull && items.filter((queue) => queue.waiters.length > 0).map((queue) => [
      members(`waiting-${queue.name}`, `Waiting in ${queue.name}, the oldest first`, queue.waiters, queue.scarcest, freshness, queue.waiters.length >= MOST_LISTED),
      members(`holding-${queue.name}`, `Who has its ${nameOf(queue.scarcest)}`, [...queue.holders, ...queue.neighbours].filter((one) => one.amount[queue.scarcest]), queue.scarcest, freshness),
    ]));
}

/** What waits has no flavor yet, so it stands in its resource's first row. */
function quotas(queues) {
  const rows = queues.toSorted((one, other) => other.pending - one.pending).flatMap((queue) => queue.quotas.map((quota, at) => ({
    ...quota, queue, waiting: queue.quotas.findIndex((one) => one.resource === quota.resource) === at ? queue.waiting[quota.resource] ?? 0 : undefined,
  })));
  const amount = (title, figure) => ({ title, numeric: true, cell: (row) => (row[figure] === undefined ? "" : exact(row.resource, row[figure])) });
  return list("queues", [
    { title: "Queue", value: (row) => row.queue.name, cell: (row) => [row.queue.name, row.queue.inactive && badge(row.queue.inactive, "warn")] },
    { title: "Flavor", value: (row) => row.flavor },
    { title: "Resource", value: (row) => nameOf(row.resource) },
    amount("Nominal", "nominal"), amount("Used", "used"), amount("Borrowed", "borrowed"), amount("Available", "available"), amount("Waiting", "waiting"),
  ], rows, { key: (row) => `${row.queue.name}/${row.flavor}/${row.resource}`, empty: "These queues have no quota." });
}

function members(id, title, all, key, { asOf }, cutOff) {
  return all.length > 0 && list(id, [
    { title, value: (row) => row.name, cell: (row) => h("a", { href: applicationLink(row.namespace, row) }, row.name) },
    { title: "Namespace", value: (row) => row.namespace },
    { title: "Queue", value: (row) => row.clusterQueue },
    { title: "Age", numeric: true, cell: (row) => row.since && age((Date.parse(asOf) - Date.parse(row.since)) / 1000) },
    { title: nameOf(key), numeric: true, value: (row) => row.amount[key], cell: (row) => exact(key, row.amount[key]) },
  ], all, { first: SHOWN, cutOff });
}
