// Applications as tables show them: each with the figures of its whole tree.
import { h } from "./dom.js";
import { badge, figureColumns } from "./parts.js";
import { applicationLink, kindNames, kindOf } from "./place.js";
import { list } from "./table.js";
import { CPU } from "./units.js";

export function keyOf(application) {
  return `${kindOf(application)}/${application.name}`;
}

export function whole(application) {
  return { ...application, ...application.tree };
}

/** The children of a parent, or with none the top-level applications. Whichever has most of that resource comes first. */
export function rowsUnder(parent, applications, key = CPU) {
  const size = (application) => (application.committed[key] ?? 0) + (application.waiting?.[key] ?? 0);
  return applications
    .filter((application) => (parent ? application.topLevel && keyOf(application.parent) === keyOf(parent) : !application.topLevel))
    .map(whole)
    .sort((one, other) => size(other) - size(one));
}

export function applicationList(id, rows, tight, refusals = []) {
  const refused = new Set(refusals.map((refusal) => keyOf(refusal.application)));
  const link = (row) => h("a", { href: applicationLink(row.namespace, row) }, row.name);
  const flag = ({ problem }) => problem && (problem.field === "size" ? badge("size unknown", "plain") : badge("flagged", "warn"));
  return list(id, [
    { title: "Application", value: (row) => row.name, cell: (row) => [link(row), flag(row)] },
    { title: "Kind", value: kindNames(rows) },
    rows.some((row) => row.state) && { title: "State", value: (row) => row.state, cell: (row) => (refused.has(keyOf(row)) ? badge("refused", "bad") : badge(row.state)) },
    new Set(rows.map((row) => row.team)).size > 1 && { title: "Team", value: (row) => row.team },
    rows.some((row) => row.queue) && { title: "Queue", value: (row) => row.queue },
    ...figureColumns(rows, tight),
  ], rows, { key: keyOf, empty: "It has no applications." });
}
