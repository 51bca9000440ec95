// The rows of a report. Each leads to its parts, and so in the end to a pod.
import { attempt } from "./api.js";
import { moment } from "./clock.js";
import { h } from "./dom.js";
import { badge, card, costOf, noneIn, remark, reportCaveats, someOf, unlessRefused } from "./parts.js";
import { applicationLink, kindNames, linkTo } from "./place.js";
import { list, MOST_ROWS } from "./table.js";
import { nameOfWindow, windowOf } from "./time.js";
import { keyOf } from "./tree.js";
import { hours, UNATTRIBUTED } from "./units.js";

const OWNER = ["cluster", "namespace", "team", "kind", "name", "pod", "queue", "outcome", "nodeClass"];
const FIELDS = { application: "name", tree: "name", parent: "name", node: "nodeClass" };
/** By level, the parameter that keeps a report to one row of it. */
export const FILTERS = { application: "ofApplication", tree: "ofTree", parent: "ofParent", queue: "ofQueue", outcome: "ofOutcome", node: "ofNode" };
const NONE = "(none)";

/** Applications and pods can be more than a page can take. It then gets the largest. */
export function askReport(asked) {
  return attempt(["report"], { ...asked, top: /application|tree|parent|pod/.test(asked.groupBy) && MOST_ROWS });
}

/** For a view of an instant, while a window is chosen too. */
export async function consumedCard(query, groupBy, filters) {
  if (!query.since) {
    return undefined;
  }
  const asked = { cluster: query.cluster, groupBy, ...filters, ...windowOf(query) };
  const answer = await askReport(asked);
  return card("consumed", `Consumed: ${nameOfWindow(query)}`, unlessRefused(answer, () => [reportCaveats(answer), reportRows(answer, asked, 10)]));
}

/** The same question, kept to one row and taken a level down. */
export function partsLink(answer, asked, item) {
  const levels = [answer.groupBy, ...(answer.thenBy ?? [])];
  const unit = item.name ? keyOf(item) : NONE;
  const keys = {
    cluster: item.cluster ?? asked.cluster,
    namespace: item.namespace ?? asked.namespace,
    team: levels.includes("team") ? (item.team ?? UNATTRIBUTED) : asked.team,
    ...Object.fromEntries(levels.filter((level) => FILTERS[level]).map((level) => [FILTERS[level], FIELDS[level] === "name" ? unit : (item[FIELDS[level] ?? level] ?? NONE)])),
  };
  const below = levels.includes("application") ? "pod" : levels.some((level) => ["tree", "parent"].includes(level)) ? "application" : levels.join() === "cluster" ? "namespace" : "tree";
  // The time that a pod waited is on no node.
  const basis = levels.includes("node") ? "placed" : asked.basis;
  return linkTo(["report"], { ...asked, ...keys, basis, ...(answer.step && { since: item.since, until: item.until }), step: "", name: "", peak: "", groupBy: below });
}

export function reportRows(answer, asked, first) {
  const levels = new Map([answer.groupBy, ...(answer.thenBy ?? [])].map((level) => [FIELDS[level] ?? level, level]));
  const items = answer.items.toSorted((one, other) => Date.parse(one.since) - Date.parse(other.since) || Boolean(one.idle) - Boolean(other.idle) || other.cost - one.cost || other.coreHours - one.coreHours);
  const fields = OWNER.filter((field) => levels.has(field) || (items.some((item) => field in item) && (field !== "cluster" || answer.coverage.length > 1)));
  const clusters = answer.coverage.map((part) => part.cluster + (part.origin === "simulated" ? " (simulated)" : "")).join(", ");
  const linked = levels.has("pod") ? "name" : fields.findLast((field) => levels.has(field));
  const kindName = kindNames(items);
  const amount = (title, field) => ({ title, numeric: true, value: (item) => item[field], cell: (item) => !item.idle && hours(item[field]) });
  const faint = (text) => h("span", { class: "faint" }, text);
  const text = (item, field) => (field === "kind" ? kindName(item) : field === "team" ? (item.teams?.join(", ") ?? item.team ?? UNATTRIBUTED) : item[field]) ?? NONE;
  const link = (item) => levels.has("pod")
    ? applicationLink(item.namespace, item, { cluster: item.cluster, at: item.from })
    : !(levels.has("nodeClass") && !item.nodeClass) && partsLink(answer, asked, item);
  const owner = (item, field) => {
    if (item.label) {
      return field === fields[0] && item.label;
    } else if (item.idle) {
      return [field === (fields.find((one) => one !== "cluster") ?? field) && faint(item[field] ? "idle: " : "idle"), item[field]];
    }
    const href = field === linked && link(item);
    return href ? h("a", { href }, text(item, field)) : text(item, field);
  };
  const minute = (time) => moment(time).slice(0, 16);
  return [
    list("report", [
      answer.step && { title: "From", value: (item) => item.since && minute(item.since) },
      ...fields.map((field) => ({ title: levels.get(field) ?? (field === "name" ? "application" : field), value: (item) => item[field], cell: (item) => owner(item, field) })),
      amount("Core-hours", "coreHours"),
      amount("GiB-hours", "gibHours"),
      answer.total.gpuHours > 0 && amount("GPU-hours", "gpuHours"),
      answer.currency && { title: answer.basis === "placed" ? "Cost" : "Cost, placed", numeric: true, value: (item) => item.cost, cell: (item) => costOf(item, answer.currency) },
      answer.blindShare > 0 && { title: "Blind", numeric: true, value: (item) => item.blindShare, cell: (item) => item.blindShare > 0 && badge(`${Math.ceil(item.blindShare * 1000) / 10}%`, "warn") },
    ], items, {
      first,
      cutOff: answer.rows > items.length && items.length >= MOST_ROWS,
      footer: { ...answer.total, blindShare: answer.blindShare, label: h("b", {}, "Total of all rows") },
      empty: noneIn(answer, "nothing was held"),
    }),
    answer.unattributed && remark(`${Math.ceil(answer.unattributed.share * 1000) / 10}% of the core-hours are ${UNATTRIBUTED}, mostly in ${someOf(answer.unattributed.namespaces.map((place) => place.namespace), 3)}.`),
    remark(`From ${minute(answer.since)} to ${minute(answer.until)} (${answer.zone}), for ${clusters}.`),
  ];
}
