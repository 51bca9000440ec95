// The timeline under a namespace's chart.
import { attempt } from "./api.js";
import { moment } from "./clock.js";
import { h } from "./dom.js";
import { windowAround } from "./history.js";
import { badge, card, noneIn, remark, select, unlessRefused } from "./parts.js";
import { applicationLink, kindNames, linkWith } from "./place.js";
import { count, more, table } from "./table.js";
import { CPU, MEMORY, nameOf, signed } from "./units.js";

const FIRST_ROWS = 10;
const AROUND_MS = 15 * 60_000;
const ORDERS = [["latest", "the latest first"], ["time", "the earliest first"], ["cpu", "the most cpu first"], ["memory", "the most memory first"]];

const rowsOf = (query) => Number(query.changes) || FIRST_ROWS;

/** In the chart's time; or, for a past instant with no window chosen, close around that. */
export function askChanges(namespace, query) {
  const at = Date.parse(query.at);
  const window = at && !query.since ? { since: new Date(at - AROUND_MS).toISOString(), until: new Date(at + AROUND_MS).toISOString() } : windowAround(query, "1d");
  return attempt(["namespaces", namespace, "changes"], { cluster: query.cluster, sortBy: query.order ?? "latest", limit: rowsOf(query), ...window });
}

export function changesCard(answer, query) {
  return card("changes", "What changed",
    h("div", { class: "controls corner" }, select("Show", "order", query.order ?? "latest", ORDERS)),
    unlessRefused(answer, ({ namespace, items, total, since, until }) => {
      const difference = (title, figure, key) => ({ title, numeric: true, cell: (row) => signed(key, row[figure][key]) });
      // At its last instant it is gone already.
      const whileThere = (row) => new Date(Date.parse(row.at) - (row.change === "ended" ? 1 : 0)).toISOString();
      return [
        table([
          { title: "At", cell: (row) => [h("a", { href: linkWith({ at: row.at }) }, moment(row.at)), row.blind && badge("blind", "warn")] },
          { title: "Name", cell: (row) => (row.hard ? row.name : h("a", { href: applicationLink(namespace, row, { at: whileThere(row) }) }, row.name)) },
          { title: "Kind", cell: kindNames(items) },
          { title: "Change", cell: (row) => [row.change, Object.entries(row.hard ?? {}).map(([key, value]) => ` ${signed(key, value)} ${nameOf(key)}`)] },
          difference("cpu", "held", CPU),
          difference("memory", "held", MEMORY),
          difference("cpu committed", "committed", CPU),
        ], items, { empty: noneIn(answer, "nothing changed") }),
        remark([count(items.length, total.changes), ` from ${moment(since)} to ${moment(until)}. Together they come to ${signed(CPU, total.held[CPU]) || 0} cpu and ${signed(MEMORY, total.held[MEMORY]) || 0} memory held.`]),
        answer.continue && more("changes", rowsOf(query)),
      ];
    }));
}
