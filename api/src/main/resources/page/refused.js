// Why applications do not start: who is refused, and who holds what they need.
import { h } from "./dom.js";
import { badge, card, sentence, unlessRefused } from "./parts.js";
import { applicationLink, kindNames } from "./place.js";
import { list } from "./table.js";
import { age, exact, human, nameOf, PODS } from "./units.js";

export function refusedCard(answer) {
  return card("refused", answer.count === 0 ? "Who holds the quota" : "Not starting", unlessRefused(answer, ({ namespace, count, items, held, freshness }) => {
    const link = (application) => h("a", { href: applicationLink(namespace, application) }, application.name);
    return [count > 0 && refusals(items, link, count > items.length), held.map((resource, index) => holders(resource, index, link, Date.parse(freshness.asOf)))];
  }));
}

function refusals(rows, link, cutOff) {
  const amount = (figure) => (row) => row[figure][row.resource] && exact(row.resource, row[figure][row.resource]);
  const kindName = kindNames(rows.map((row) => row.application));
  return list("refused", [
    { title: "Application", value: (row) => row.application.name, cell: (row) => [link(row.application), row.neverFits && badge("never fits", "bad")] },
    { title: "Kind", cell: (row) => kindName(row.application) },
    { title: "Pods lacking", numeric: true, cell: (row) => human(PODS, row.wants[PODS]) },
    { title: "Stopped by", cell: (row) => (row.quota ? `${nameOf(row.resource)} in ${row.quota}` : h("span", { class: "prose" }, sentence(row.reason))) },
    { title: "Wants", numeric: true, cell: amount("wants") },
    { title: "Short by", numeric: true, cell: amount("shortfall") },
  ], rows, { cutOff });
}

function holders({ quota, resource, holders: all, largest }, index, link, now) {
  return list(`holders-${index}`, [
    { title: `Holders of ${nameOf(resource)} in ${quota}`, value: (row) => row.name, cell: link },
    { title: "Kind", value: kindNames(largest) },
    largest.some((row) => row.team) && { title: "Team", value: (row) => row.team },
    { title: "Age", numeric: true, cell: (row) => row.since && age((now - Date.parse(row.since)) / 1000) },
    { title: "Held", numeric: true, value: (row) => row.held, cell: (row) => exact(resource, row.held) },
    { title: "Does no work", cell: (row) => Object.entries(row.idle).map(([why, part]) => badge(`${human(resource, part)} ${why}`, "warn")) },
  ], largest, { first: 10, cutOff: all > largest.length, empty: `No pod or claim holds ${nameOf(resource)}.` });
}
