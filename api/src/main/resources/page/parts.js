// What several views are made of.
import { h } from "./dom.js";
import { applicationLink, choose, kindNames, kindOf, linkTo, linkWith } from "./place.js";
import { age, counted, hours, human, keysOf, moment, money, nameOf, PODS } from "./units.js";

export const PAGE_SIZE = 50;
export const MOST_ROWS = 10_000;

export function card(id, title, ...content) {
  return h("section", { id, class: "card" }, title && h("h2", {}, title), content);
}

export function remark(text) {
  return h("p", { class: "remark" }, text);
}

export function notice(level, ...content) {
  return h("p", { class: `notice ${level}` }, content);
}

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

/** The content, or why its answer was refused. */
export function unlessRefused(answer, content) {
  return answer.refused ? notice("warn", sentence(answer.refused)) : content(answer);
}

export function heading(trail, title, ...beside) {
  const crumbs = trail.map(([text, path]) => h("a", { href: linkTo(path) }, text));
  return h("div", { class: "heading" },
    h("div", {},
      crumbs.length > 0 && h("nav", { class: "trail", "aria-label": "Breadcrumb" }, crumbs),
      h("h1", { tabindex: -1 }, title)),
    beside);
}

export function badge(text, level = levelOf(text)) {
  return text && h("span", { class: `badge ${level}` }, text);
}

function levelOf(state) {
  if (/^(succeeded|completed?|running|live|active)$/i.test(state)) {
    return "good";
  }
  return /fail|unreadable|stale/i.test(state) ? "bad" : "plain";
}

/** A column is `{title, cell}`, and may be `numeric`, or have the `sort` that its heading chooses. */
export function table(columns, rows, { key, empty, sortedBy } = {}) {
  if (rows.length === 0) {
    return remark(empty);
  }
  const shown = columns.filter(Boolean);
  const style = (column) => (column.numeric ? "numeric" : null);
  const order = (column) => column.sort && column.sort === sortedBy && (sortedBy === "name" ? "ascending" : "descending");
  const head = shown.map((column) => h("th", { scope: "col", class: style(column), "aria-sort": order(column) },
    column.sort ? h("a", { href: linkWith({ sortBy: column.sort }) }, column.title) : column.title));
  const body = rows.map((row) =>
    h("tr", { "data-key": key?.(row) }, shown.map((column) => h("td", { class: style(column) }, column.cell(row)))));
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

export function limitOf(query) {
  return Math.min(MOST_ROWS, Number(query.limit) || PAGE_SIZE);
}

export function more(query) {
  const limit = limitOf(query);
  return limit < MOST_ROWS
    ? h("button", { type: "button", class: "more", onclick: () => choose({ limit: limit * 2 }) }, "Show more")
    : remark("There are more than a page can show.");
}

export function figure(key, value) {
  return value ? human(key, value) : h("span", { class: "faint" }, "0");
}

/** Use that was not sampled is unknown, and must not look like none. */
export function measured(key, item) {
  const value = item.measured?.[key];
  if (value === undefined) {
    return h("span", { class: "faint", title: "not measured" }, "–");
  }
  const sampled = item.measured[PODS];
  return sampled < item.held[PODS] ? [human(key, value), h("small", { class: "faint", title: "pods sampled" }, ` (${sampled}/${item.held[PODS]})`)] : human(key, value);
}

function shortName(key) {
  return key.includes("/") ? h("abbr", { title: nameOf(key) }, key.split("/").pop()) : nameOf(key);
}

/** Pods, and for each resource what is held. What is committed, and what is used, come where they say more. */
export function figureColumns(rows, sortable = []) {
  const column = (title, cell, sort) => ({ title, cell, sort, numeric: true });
  return [
    column("Pods", (row) => figure(PODS, row.held[PODS])),
    ...keysOf(rows.flatMap((row) => [row.committed ?? row.held, row.waiting])).flatMap((key) => [
      column(shortName(key), (row) => figure(key, row.held[key]), sortable.find((name) => name === nameOf(key))),
      rows.some((row) => row.committed && row.committed[key] !== row.held[key]) &&
        column("committed", (row) => figure(key, row.committed[key])),
      rows.some((row) => row.waiting?.[key]) && column("waiting", (row) => figure(key, row.waiting?.[key])),
      rows.some((row) => row.measured?.[key] !== undefined) && column("in use", (row) => measured(key, row)),
    ]),
  ];
}

export function tiles(item) {
  return h("dl", { id: "figures", class: "tiles" }, [PODS, ...keysOf([item.committed, item.recurring, item.waiting])].map((key) => {
    const beside = [
      ["placed", item.placed[key] !== item.held[key] && human(key, item.placed[key])],
      ["committed", human(key, item.committed[key])],
      ["waiting", item.waiting?.[key] && human(key, item.waiting[key])],
      ["recurring", item.recurring[key] !== undefined && human(key, item.recurring[key])],
      key === PODS ? ["sampled", item.measured && human(key, item.measured[key])] : ["in use", item.measured?.[key] !== undefined && measured(key, item)],
    ].filter(([, value]) => value);
    return h("div", { class: "card", "data-key": key },
      h("dt", {}, `${nameOf(key)} held`),
      h("dd", { class: "large" }, human(key, item.held[key])),
      h("dd", { class: "remark" }, beside.map(([name, value]) => h("span", {}, `${name} `, h("b", {}, value)))));
  }));
}

/** What should make a reader doubt one item's figures. */
export function doubts(item) {
  return [
    item.blind && notice("warn", "The cluster was not being followed at that time: these figures have only the changes that Kubernetes dates."),
    item.unreadable > 0 && notice("warn", `${item.unreadable} of its objects could not be read, and may be missing from the figures.`),
    item.problem && notice("warn", item.problem.field === "size"
      ? `Its size cannot be known in advance: ${item.problem.reason}.`
      : `${item.problem.field}: ${item.problem.reason}`),
    item.capped && notice("warn", "A figure is too large to show, and has been capped."),
  ];
}

export function reportCaveats(answer) {
  const blind = answer.coverage.flatMap((part) => part.blindIntervals).length;
  const corrected = Math.max(0, ...answer.coverage.flatMap((part) => part.corrections ?? []).map((one) => Date.parse(one.at))) || null;
  return [
    answer.notes.map((note) => notice("warn", answer.partial && h("b", {}, "Partial. "), sentence(note))),
    blind > 0 && notice("warn", `${hours(answer.blindTotal.coreHours)} core-hours fall in ${counted(blind, "blind interval")}, where only what Kubernetes dates is certain.`),
    corrected && notice("warn", `The past in this window was last corrected at ${new Date(corrected).toLocaleString()}: an earlier report may differ.`),
  ];
}

export function completionTable(namespace, completions) {
  const seconds = (run) => (new Date(run.finishedAt) - new Date(run.startedAt)) / 1000;
  const kindName = kindNames(completions);
  const isChild = (run) => run.topLevel && (run.topLevel.name !== run.name || kindOf(run.topLevel) !== kindOf(run));
  return table([
    { title: "Finished", cell: (run) => h("time", { datetime: run.finishedAt }, moment(run.finishedAt)) },
    { title: "Application", cell: (run) => h("a", { href: applicationLink(namespace, run, { at: whileRunning(run) }) }, run.name) },
    { title: "Kind", cell: (run) => [kindName(run), isChild(run) && h("small", { class: "faint" }, ` of ${run.topLevel.name}`)] },
    { title: "Outcome", cell: (run) => badge(run.outcome) },
    { title: "Took", numeric: true, cell: (run) => run.startedAt && age(seconds(run)) },
    completions.some((run) => run.cost) && { title: "Cost", numeric: true, cell: (run) => run.cost && costOf(run, run.currency) },
    { title: "Error", cell: (run) => h("span", { class: "prose" }, errorOf(run)) },
  ], completions, { key: (run) => run.id, empty: "No run has ended yet." });
}

export function costOf({ cost, unpriced }, currency) {
  return [money(cost, currency), unpriced && h("small", { class: "faint" }, ` + ${Object.keys(unpriced).join(", ")}, unpriced`)];
}

/** The cause first, where the message does not have it. */
function errorOf({ failure, errorMessage = "" }) {
  if (!failure || errorMessage.includes(failure.reason)) {
    return errorMessage;
  }
  const cause = failure.reason === "Error" ? `exit code ${failure.exitCode}` : failure.reason;
  return [failure.pod ? `${cause} in ${failure.pod}` : cause, errorMessage].filter(Boolean).join(": ");
}

/** An application that has ended may be gone, and holds nothing, so its link goes to the middle of its run. */
function whileRunning(run) {
  return run.meteredSince && new Date((Date.parse(run.meteredSince) + Date.parse(run.observedAt)) / 2).toISOString();
}

export function select(label, name, chosen, choices, onchange = (event) => choose({ [name]: event.target.value })) {
  return h("label", {}, label, h("select", { name, onchange },
    choices.map((choice) => {
      const [value, text] = [choice].flat();
      return h("option", { value, "data-key": value, selected: value === chosen }, text ?? value);
    })));
}
