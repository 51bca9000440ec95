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
 * With `cutOff`, the server has more. The `footer` stays last.
 */
export function list(id, columns, rows, { footer, cutOff, ...options } = {}) {
  const { query } = here();
  const shown = columns.filter(Boolean);
  const wanted = query[`${id}.find`] ?? "";
  const sort = query[`${id}.sort`] ?? "";
  const found = sorted(matching(rows, shown, wanted), shown.find((column) => column.title === sort.replace(/^-/, "")), sort.startsWith("-"));
  const limit = limitOf(query, `${id}.rows`);
  const ordered = shown.map((column) => {
    const [first, second] = column.numeric ? [`-${column.title}`, column.title] : [column.title, `-${column.title}`];
    const now = [first, second].includes(sort) && (sort.startsWith("-") ? "descending" : "ascending");
    return { ...column, order: column.value && { now, link: linkWith({ [`${id}.sort`]: sort === first ? second : first }) } };
  });
  const page = found.slice(0, limit);
  return [
    (wanted || rows.length >= WORTH_A_SEARCH) && h("div", { class: "controls tools" },
      searchBox(`${id}.find`, wanted, "Search"),
      count(page.length, found.length, wanted && `, among ${number(rows.length)}`, cutOff && ": the server has more, so narrow the question")),
    table(ordered, footer && page.length > 0 ? [...page, footer] : page, { ...options, empty: wanted ? `Nothing here has “${wanted}”.` : options.empty }),
    page.length < found.length && more(`${id}.rows`, limit),
  ];
}

function matching(rows, columns, wanted) {
  const text = wanted.trim().toLowerCase();
  const searched = columns.filter((column) => column.value && !column.numeric);
  return text ? rows.filter((row) => searched.some((column) => String(column.value(row) ?? "").toLowerCase().includes(text))) : rows;
}

function sorted(rows, column, descending) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = (one, other) => (column.numeric ? Number(one ?? 0) - Number(other ?? 0) : compare(one ?? "", other ?? ""));
  return column?.value ? rows.toSorted((one, other) => order(column.value(one), column.value(other)) * (descending ? -1 : 1)) : rows;
}

export function count(shown, all, ...rest) {
  return h("span", { class: "remark count" }, shown < all ? `${number(shown)} of ${number(all)}` : `${number(all)} in all`, rest);
}

export function limitOf(query, name = "limit") {
  return Math.min(MOST_ROWS, Number(query[name] ?? query.limit) || PAGE_SIZE);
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
