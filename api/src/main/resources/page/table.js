// Tables. A column is `{title, value, cell, numeric}`: it sorts and is searched by its value, and shows its cell, or else that value.
import { h } from "./dom.js";
import { choose, here, linkWith } from "./place.js";
import { number } from "./units.js";

export const MOST_ROWS = 10_000;
const PAGE_SIZE = 50;
/** Fewer rows are read at a glance. */
const WORTH_A_SEARCH = 8;
const TYPING_MS = 150;
let timer;

/** Rows as they are given. A column with an `order` has a heading that links there. */
export function table(columns, rows, { key, empty } = {}) {
  if (rows.length === 0) {
    return h("p", { class: "remark" }, empty);
  }
  const shown = columns.filter(Boolean);
  const style = (column) => (column.numeric ? "numeric" : null);
  const head = shown.map((column) => h("th", { scope: "col", class: style(column), "aria-sort": column.order?.now },
    column.order ? h("a", { href: column.order.link }, column.title) : column.title));
  // On a phone each cell carries its heading.
  const cell = (column, row) => h("td", { class: style(column), "data-title": column.title }, (column.cell ?? column.value)(row));
  const body = rows.map((row) => h("tr", { "data-key": key?.(row) }, shown.map((column) => cell(column, row))));
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

/**
 * Rows that can be searched, sorted and counted, with those choices in the address under `id`. They start in the order given.
 * With `cutOff`, the server has more, so a search or an order here would mislead. The `footer` stays last, and `first` is how many are shown at first.
 */
export function list(id, columns, rows, { footer, cutOff, first, ...options } = {}) {
  const query = cutOff ? { [`${id}.rows`]: here().query[`${id}.rows`] } : here().query;
  const shown = columns.filter(Boolean);
  const wanted = query[`${id}.find`] ?? "";
  const sort = query[`${id}.sort`] ?? "";
  const found = matching(sorted(rows, shown.find((column) => column.title === sort.replace(/^-/, "")), sort.startsWith("-")), shown, wanted);
  const limit = limitOf(query, `${id}.rows`, first);
  const ordered = shown.map((column) => {
    const [first, second] = column.numeric ? [`-${column.title}`, column.title] : [column.title, `-${column.title}`];
    const now = [first, second].includes(sort) && (sort.startsWith("-") ? "descending" : "ascending");
    return { ...column, order: !cutOff && column.value && { now, link: linkWith({ [`${id}.sort`]: sort === first ? second : first }) } };
  });
  const page = found.slice(0, limit);
  return [
    (wanted || rows.length >= WORTH_A_SEARCH) && h("div", { class: "controls tools" },
      !cutOff && searchBox(`${id}.find`, wanted, "Search"),
      count(page.length, found.length, wanted && `, among ${number(rows.length)}`, cutOff && ". These are only the first: narrow the question to search or sort")),
    table(ordered, footer && page.length > 0 ? [...page, footer] : page, { ...options, empty: wanted ? `Nothing here has “${wanted}”.` : options.empty }),
    page.length < found.length && more(`${id}.rows`, limit),
  ];
}

/** What is just that text comes before what only has it. */
function matching(rows, columns, wanted) {
  const text = wanted.trim().toLowerCase();
  const searched = columns.filter((column) => column.value && !column.numeric);
  const values = (row) => searched.map((column) => String(column.value(row) ?? "").toLowerCase());
  return !text ? rows : rows
    .filter((row) => values(row).some((value) => value.includes(text)))
    .sort((one, other) => values(other).includes(text) - values(one).includes(text));
}

function sorted(rows, column, descending) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = (one, other) => (column.numeric ? Number(one ?? 0) - Number(other ?? 0) : compare(one ?? "", other ?? ""));
  return column?.value ? rows.toSorted((one, other) => order(column.value(one), column.value(other)) * (descending ? -1 : 1)) : rows;
}

export function count(shown, all, ...rest) {
  return h("span", { class: "remark count" }, shown < all ? `${number(shown)} of ${number(all)}` : `${number(all)} in all`, rest);
}

export function limitOf(query, name = "limit", first = PAGE_SIZE) {
  return Math.min(MOST_ROWS, Number(query[name] ?? query.limit) || first);
}

export function more(name, limit) {
  return limit < MOST_ROWS
    ? h("button", { type: "button", class: "more", onclick: () => choose({ [name]: limit * 2 }) }, "Show more")
    : h("p", { class: "remark" }, "There are more than a page can show: search among them.");
}

export function searchBox(name, value, label) {
  const oninput = ({ target }) => {
    clearTimeout(timer);
    target.typing = true;
    // Each letter is no place to go back to.
    timer = setTimeout(() => {
      target.typing = false;
      if (target.isConnected) {
        location.replace(linkWith({ [name]: target.value }));
      }
    }, TYPING_MS);
  };
  return h("input", { id: name, type: "search", value, placeholder: `${label}  ( / )`, "aria-label": label, oninput });
}
