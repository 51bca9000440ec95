// What several views are made of.
import { moment } from "./clock.js";
import { h } from "./dom.js";
import { choose, linkTo } from "./place.js";
import { counted, exact, hours, human, keysOf, money, nameOf, PODS } from "./units.js";

export function card(id, title, ...content) {
  return h("section", { id, class: "card" }, title && h("h2", {}, title), content);
}

export function remark(text) {
  return h("p", { class: "remark" }, text);
}

export function notice(level, ...content) {
  return h("p", { class: `notice ${level}` }, content);
}

/** One of the server's messages, with its times in the reader's zone. */
export function sentence(message) {
  const text = message.replaceAll("`", "").replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, moment).replace(/^the body/, "the manifest");
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

export function someOf(names, most = 4) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** Says that there is nothing of something, but only of the time that is known. `none` is a clause, such as "nothing was held". */
export function noneIn({ blindShare, blindIntervals, partial }, none) {
  if (blindShare >= 1) {
    return "This is not known: the cluster was not being followed in that time.";
  }
  const doubt = blindShare > 0 || blindIntervals?.length > 0 ? "was followed" : partial && "is on record";
  return doubt ? `In the part of that time that ${doubt}, ${none}. The rest is not known.` : sentence(`${none} in that time`);
}

/** For a view of the present, while another time is chosen. */
export function onlyNow({ at, since, until }) {
  return (at || since || until) && remark("This is about now, whatever time is chosen.");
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

export function figure(key, value) {
  return value ? exact(key, value) : h("span", { class: "faint" }, "0");
}

/** Use that was not sampled is unknown, and must not look like none. */
export function measured(key, item, shown = exact) {
  const value = item.measured?.[key];
  if (value === undefined) {
    return h("span", { class: "faint", title: "not measured" }, "–");
  }
  const sampled = item.measured[PODS];
  return sampled < item.held[PODS] ? [shown(key, value), h("small", { class: "faint", title: "pods sampled" }, ` (${sampled}/${item.held[PODS]})`)] : shown(key, value);
}

/**
 * Pods, and for each resource what is held. What is committed, and what is used, come where they say more.
 * The `tight` resource is there too, though it may be a limit.
 */
export function figureColumns(rows, tight) {
  const column = (title, part, key, cell = (row) => figure(key, row[part]?.[key])) => ({ title, key, part, value: (row) => row[part]?.[key], cell, numeric: true });
  const keys = keysOf(rows.flatMap((row) => [row.committed ?? row.held, row.waiting]));
  return [
    column("Pods", "held", PODS),
    ...[...new Set([tight !== PODS && rows.some((row) => row.held[tight]) && tight, ...keys])].filter(Boolean).flatMap((key) => {
      const name = nameOf(key).replace(/^nvidia.com\//, "");
      return [
        column(name, "held", key),
        rows.some((row) => row.committed && row.committed[key] !== row.held[key]) && column(`${name} committed`, "committed", key),
        rows.some((row) => row.waiting?.[key]) && column(`${name} waiting`, "waiting", key),
        rows.some((row) => row.measured?.[key] !== undefined) && column(`${name} in use`, "measured", key, (row) => measured(key, row)),
      ].filter(Boolean);
    }),
  ];
}

/** A large figure, with what belongs beside it: a text, or pairs of a name and a value. */
export function tile(key, title, large, beside) {
  return h("div", { class: "card", "data-key": key },
    h("dt", {}, title),
    h("dd", { class: "large" }, large),
    h("dd", { class: "remark" }, Array.isArray(beside) ? beside.map(([name, value]) => h("span", {}, `${name} `, h("b", {}, value))) : beside));
}

export function tiles(item) {
  return h("dl", { id: "figures", class: "tiles" }, [PODS, ...keysOf([item.committed, item.recurring, item.waiting])].map((key) => {
    const beside = [
      ["placed", item.placed[key] !== item.held[key] && human(key, item.placed[key])],
      ["committed", human(key, item.committed[key])],
      ["waiting", item.waiting?.[key] && human(key, item.waiting[key])],
      ["recurring", item.recurring[key] !== undefined && human(key, item.recurring[key])],
      key === PODS ? ["sampled", item.measured && human(key, item.measured[key])] : ["in use", item.measured?.[key] !== undefined && measured(key, item, human)],
    ].filter(([, value]) => value);
    return tile(key, `${nameOf(key)} held`, human(key, item.held[key]), beside);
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
    blind > 0 && notice("warn", `${hours(answer.blindTotal.coreHours)} core-hours fall in ${counted(blind, "blind interval")}, where only what Kubernetes dates is certain. `,
      h("a", { href: linkTo(["status"], { cluster: answer.coverage.find((part) => part.blindIntervals.length > 0).cluster, since: answer.since, until: answer.until }) }, "See which.")),
    corrected && notice("warn", `The past in this window was last corrected at ${moment(corrected)}: an earlier report may differ.`),
  ];
}

export function costOf({ cost, unpriced }, currency) {
  return [money(cost, currency), unpriced && h("small", { class: "faint" }, ` + ${Object.keys(unpriced).join(", ")}, unpriced`)];
}

export function select(label, name, chosen, choices, onchange = (event) => choose({ [name]: event.target.value })) {
  return h("label", {}, label, h("select", { name, onchange },
    choices.map((choice) => {
      const [value, text] = [choice].flat();
      return h("option", { value, "data-key": value, selected: value === chosen }, text ?? value);
    })));
}

/** A form whose fields go into the address. Each is `[label, name, placeholder]` for a text, or `[label, name, choices]`. */
export function question(values, fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    choose(Object.fromEntries(new FormData(event.target)));
    dispatchEvent(new Event("refresh"));
  };
  return card("question", null, h("form", { class: "controls fields", onsubmit },
    fields.filter(Boolean).map(([label, name, rest]) => Array.isArray(rest)
      ? select(label, name, values[name] ?? "", rest, (event) => event.target.form.requestSubmit())
      : h("label", {}, label, h("input", { name, placeholder: rest, value: values[name], size: 14 }))),
    h("button", { class: "primary" }, "Show")));
}
