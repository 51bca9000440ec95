// Applications as tables show them: each with the figures of its whole tree.
import { h } from "./dom.js";
import { badge, figureColumns, table } from "./parts.js";
import { applicationLink, kindNames, kindOf } from "./place.js";
import { CPU } from "./units.js";

function keyOf(application) {
  return `${kindOf(application)}/${application.name}`;
}

export function whole(application) {
  return { ...application, ...application.tree };
}

/** The children of a parent, or with none the top-level applications. The largest comes first. */
export function rowsUnder(parent, applications) {
  const size = (application) => (application.committed[CPU] ?? 0) + (application.waiting?.[CPU] ?? 0);
  return applications
    .filter((application) => (parent ? application.topLevel && keyOf(application.parent) === keyOf(parent) : !application.topLevel))
    .map(whole)
    .sort((one, other) => size(other) - size(one));
}

export function applicationTable(rows) {
  const link = (row) => h("a", { href: applicationLink(row.namespace, row) }, row.name);
  const flag = ({ problem }) => problem && (problem.field === "size" ? badge("size unknown", "plain") : badge("flagged", "warn"));
  return table([
    { title: "Application", cell: (row) => [link(row), flag(row)] },
    { title: "Kind", cell: kindNames(rows) },
    rows.some((row) => row.state) && { title: "State", cell: (row) => badge(row.state) },
    new Set(rows.map((row) => row.team)).size > 1 && { title: "Team", cell: (row) => row.team },
    rows.some((row) => row.queue) && { title: "Queue", cell: (row) => row.queue },
    ...figureColumns(rows),
  ], rows, { key: keyOf, empty: "It has no applications." });
}
