// All that decides what is shown is in the address, so that any view can be linked to.

const KEPT = ["zone", "cluster", "at", "since", "until"];

export function here() {
  const [path, ...query] = location.hash.slice(1).split("?");
  const { range, ...chosen } = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { path: path.split("/").filter(Boolean).map(decoded), query: { ...(range && { since: range }), ...chosen } };
}

function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Segments and a query, with every value escaped and the empty ones left out. */
export function address(path, query) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return path.map(encodeURIComponent).join("/") + (text && `?${text}`);
}

/** Another view, of the same cluster and time. */
export function linkTo(path, query = {}) {
  const now = here().query;
  return `#/${address(path, { ...Object.fromEntries(KEPT.map((name) => [name, now[name]])), ...query })}`;
}

/** This view, with some choices changed. */
export function linkWith(changes) {
  const { path, query } = here();
  return `#/${address(path, { ...query, ...changes })}`;
}

export function choose(changes) {
  location.hash = linkWith(changes);
}

export function kindOf({ kind, group }) {
  return group ? `${kind}.${group}` : kind;
}

/** Alone, a name that two built-in kinds have means the one of this group. */
const USUAL_GROUPS = [["Job", "batch"], ["SparkApplication", "sparkoperator.k8s.io"]];

/** Gives a row's kind, with its group where the name alone could mean another. */
export function kindNames(rows) {
  const groups = Map.groupBy([...USUAL_GROUPS, ...rows.map(({ kind, group }) => [kind, group])], ([kind]) => kind);
  const shared = new Set([...groups].filter(([, pairs]) => pairs.some(([, group]) => group !== pairs[0][1])).map(([kind]) => kind));
  return (row) => (shared.has(row.kind) ? kindOf(row) : row.kind);
}

export function applicationLink(namespace, application, query) {
  return linkTo(["namespaces", namespace, kindOf(application), application.name], query);
}
