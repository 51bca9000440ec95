// Why applications do not start: who is refused, and who holds what they need.
import { h } from "./dom.js";
import { badge, card, remark, sentence, unlessRefused } from "./parts.js";
import { applicationLink, kindNames } from "./place.js";
import { table } from "./table.js";
import { age, human, nameOf, PODS } from "./units.js";

const SHOWN = 10;

export function refusedCard(answer) {
  return card("refused", "Not starting", unlessRefused(answer, ({ namespace, count, items, held, freshness }) => {
    const link = (application) => h("a", { href: applicationLink(namespace, application) }, application.name);
    return [
      refusals(items.slice(0, SHOWN), link),
      count > SHOWN && remark(`These are the largest ${SHOWN} of ${count}.`),
      count > 0 && held.map((resource) => holders(resource, link, Date.parse(freshness.asOf))),
    ];
  }));
}

function refusals(rows, link) {
  const amount = (figure) => (row) => row[figure][row.resource] && human(row.resource, row[figure][row.resource]);
  const kindName = kindNames(rows.map((row) => row.application));
  return table([
    { title: "Application", cell: (row) => [link(row.application), row.neverFits && badge("never fits", "bad")] },
    { title: "Kind", cell: (row) => kindName(row.application) },
    { title: "Pods lacking", numeric: true, cell: (row) => human(PODS, row.wants[PODS]) },
    { title: "Stopped by", cell: (row) => (row.quota ? `${nameOf(row.resource)} in ${row.quota}` : h("span", { class: "prose" }, sentence(row.reason))) },
    { title: "Wants", numeric: true, cell: amount("wants") },
    { title: "Short by", numeric: true, cell: amount("shortfall") },
  ], rows, { empty: "Nothing is refused any more." });
}

function holders({ quota, resource, holders: count, largest }, link, now) {
  const rows = largest.slice(0, SHOWN);
  return [
    table([
      { title: `Holders of ${nameOf(resource)} in ${quota}`, cell: link },
      { title: "Kind", cell: kindNames(rows) },
      rows.some((row) => row.team) && { title: "Team", cell: (row) => row.team },
      { title: "Age", numeric: true, cell: (row) => row.since && age((now - Date.parse(row.since)) / 1000) },
      { title: "Held", numeric: true, cell: (row) => human(resource, row.held) },
      { title: "Does no work", cell: (row) => Object.entries(row.idle).map(([why, part]) => badge(`${human(resource, part)} ${why}`, "warn")) },
    ], rows, { empty: `No pod or claim holds ${nameOf(resource)}.` }),
    count > SHOWN && remark(`These are the largest ${SHOWN} of ${count}.`),
  ];
}
