import { ask, attempt, round } from "./api.js";
import { moment } from "./clock.js";
import { consumedCard } from "./consumed.js";
import { h } from "./dom.js";
import { badge, card, doubts, figureColumns, heading, tile } from "./parts.js";
import { linkTo, linkWith } from "./place.js";
import { queuesCard } from "./queues.js";
import { followsQuotas, pressure } from "./quota.js";
import { count, limitOf, more, searchBox, table } from "./table.js";
import { counted, CPU, human, MEMORY, money, nameOf } from "./units.js";

/** There can be too many namespaces to send every two seconds, so the server searches and sorts them. */
export async function overview(query) {
  const { cluster, at, zone, search, sortBy = at ? "cpu" : "pressure" } = query;
  const page = await ask(["namespaces"], { cluster, at, zone, search: search?.trim(), sortBy, limit: limitOf(query) });
  // The very name may be far down among those that contain it.
  const named = page.continue && /^[a-z0-9-]+$/.test(search?.trim() ?? "") && await attempt(["namespaces", search.trim()], { cluster, at, zone });
  const items = [...(named?.namespace ? [named] : []), ...page.items.filter((item) => item.namespace !== named?.namespace)]
    .sort((one, other) => (other.namespace === search?.trim()) - (one.namespace === search?.trim()));
  const consumed = await consumedCard(query, "namespace");
  // Nodes are not for every token or every ingester, and the list does without them.
  const capacity = !at && ["all", "cluster"].includes(round.grant) && (await attempt(["capacity"], { cluster }));
  const queues = at ? {} : await attempt(["queues"], { cluster });
  const order = (name) => ({ link: linkWith({ sortBy: name }), now: sortBy === name && (name === "name" ? "ascending" : "descending") });
  const columns = [
    { title: "Namespace", order: order("name"), cell: name },
    page.items.some((item) => item.quotas) && { title: "Tightest quota", order: order("pressure"), cell: (item) => pressure(item, followsQuotas(page.freshness) ? (queues.items?.length ? "no ResourceQuota" : "no quota") : "not known") },
    // Beside cpu, only what is held fits a screen.
    ...figureColumns(page.items).filter(({ key, part }) => key === CPU || part === "held" || part === "measured").map((column) => ({ ...column, order: column.part === "held" && [CPU, MEMORY].includes(column.key) && order(column.title) })),
  ];
  const empty = search ? `No namespace has “${search}” in its name.`
    : at ? "Nothing is on record for that time."
      : round.grant === "all" ? "The cluster has no namespaces." : [
        "None of the namespaces that this token is for is in this cluster.",
        page.heard?.filter((line) => line.cluster !== cluster).map((line) => [" ", h("a", { href: linkWith({ cluster: line.cluster }) }, `Try ${line.cluster}.`)]),
      ];
  return {
    title: "Namespaces",
    freshness: page.freshness,
    content: [
      heading([], "Namespaces"),
      doubts({ blind: page.blind }),
      consumed,
      capacity?.total?.nodes > 0 && capacityTiles(capacity),
      card("namespaces", consumed && (at ? `At ${moment(at)}` : "Now"),
        h("div", { class: "controls tools" }, searchBox("search", search, "Search namespaces"), (page.matching || !page.continue) && count(items.length, page.matching ?? items.length)),
        table(columns, items, { key: (item) => item.namespace, empty }),
        page.continue && more("limit", limitOf(query))),
      queuesCard(queues),
    ],
  };
}

function capacityTiles({ total, currency }) {
  const keys = [CPU, MEMORY, ...Object.keys(total.allocatable).filter((key) => /\/(gpu$|mig-)/.test(key))];
  return h("dl", { id: "capacity", class: "tiles" },
    keys.map((key) => tile(key, `${nameOf(key)} allocatable`, human(key, total.allocatable[key]), ["placed", "idle"].map((figure) => [figure, human(key, total[figure][key])]))),
    currency && tile("cost", `an hour of ${counted(total.nodes, "node")}`, money(total.hourlyCost, currency), [["idle", money(total.hourlyIdleCost, currency)]]));
}

function name(item) {
  return [
    h("a", { href: linkTo(["namespaces", item.namespace]) }, item.namespace),
    item.refused && badge(`${item.refused.applications} refused`, "bad"),
    item.unreadable > 0 && badge(`${item.unreadable} unreadable`, "warn"),
  ];
}
