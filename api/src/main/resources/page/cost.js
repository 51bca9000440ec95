import { attempt } from "./api.js";
import { moment, timeZone } from "./clock.js";
import { partsLink } from "./consumed.js";
import { h } from "./dom.js";
import { badge, card, heading, noneIn, notice, remark, reportCaveats, sentence, tile, unlessRefused } from "./parts.js";
import { linkTo } from "./place.js";
import { list } from "./table.js";
import { windowOf } from "./time.js";
import { money, number, UNATTRIBUTED } from "./units.js";

/** The style sheet has a colour for so many teams. The rest share one. */
const COLOURS = 8;
const HEIGHT = 100;
const HOURS = { gpuHours: "GPU-hours", coreHours: "core-hours" };

export async function cost(query) {
  const { cluster } = query;
  const total = (since, until) => attempt(["report"], { cluster, groupBy: "cluster", since, until, zone: timeZone() });
  // In turn, since a server works on few reports at once.
  const whole = await total(query.since || "30d", query.until);
  const asked = { cluster, groupBy: "team", step: stepOf(whole), ...windowOf(query, "30d") };
  const series = whole.refused ? whole : await attempt(["report"], asked);
  const soFar = (series.currency || series.refused) && await total("this-month");
  const before = soFar && await total("last-month", "last-month");
  const sameDays = before && ([soFar, before].find((month) => month.refused) ?? await total(before.since, asLongAs(soFar, before)));
  const budgets = await attempt(["budgets"]);
  return {
    title: "Cost",
    usualTime: "the last 30 days",
    settled: true,
    heard: series.heard,
    content: [
      heading([], "Cost"),
      (soFar?.currency || before?.currency) && monthTiles({ soFar, sameDays, before }),
      unlessRefused(series, () => (series.currency ? [reportCaveats(series), byTeam(series, asked)] : notice("warn", "This server has no prices: start it with --prices FILE."))),
      budgets.items?.length > 0 && budgetsCard(budgets),
    ],
  };
}

function stepOf({ coverage: [known] = [] }) {
  const days = known && (Date.parse(known.until) - Date.parse(known.since)) / 86_400_000;
  return days <= 2 ? "hour" : days > 120 ? "week" : "day";
}

/** The end of as much of an earlier month as there has been of this one. */
function asLongAs(soFar, before) {
  return new Date(Math.min(Date.parse(before.until), Date.parse(before.since) + Date.parse(soFar.until) - Date.parse(soFar.since))).toISOString();
}

function monthTiles({ soFar, sameDays, before }) {
  const isWhole = (answer) => !answer.refused && !answer.partial;
  const change = isWhole(soFar) && isWhole(sameDays) && sameDays.total.cost > 0 && Math.round(100 * (soFar.total.cost / sameDays.total.cost - 1));
  const month = (key, title, answer, more) => answer.refused
    ? tile(key, title, "–", "not on record")
    : tile(key, title, h("a", { href: linkTo(["report"], { groupBy: "team", since: answer.since, until: key === "so-far" ? "" : answer.until }) }, money(answer.total.cost, answer.currency)), answer.partial ? `Partial. ${sentence(answer.notes[0])}` : more);
  return h("dl", { id: "months", class: "tiles" },
    month("so-far", "This month so far", soFar, change !== false && `${change > 0 ? "+" : ""}${change}% against the same days of last month`),
    month("same-days", "The same days of last month", sameDays),
    month("before", "All of last month", before));
}

function budgetsCard({ items, currency, notes }) {
  const rows = items.flatMap((budget) => budget.limits.map((limit) => ({ ...budget, ...limit })));
  const shown = (row, value) => (row.measure !== "cost" ? `${number(value, 1)} ${HOURS[row.measure]}` : currency ? money(value, currency) : number(value));
  const figure = (title, field) => ({ title, numeric: true, cell: (row) => (row[field] === undefined ? "not known" : shown(row, row[field])) });
  return card("budgets", "Budgets, over all clusters",
    list("budgets", [
      { title: "Team", value: (row) => row.team, cell: (row) => h("a", { href: linkTo(["report"], { cluster: "", team: row.team, groupBy: "tree", basis: "placed", since: row.since, until: "" }) }, row.team) },
      { title: "Per", value: (row) => row.per },
      figure("Limit", "limit"), figure("Spent", "spent"), figure("Left", "left"),
      { title: "Runs out", cell: (row) => (row.exhausted ? badge(row.enforce ? "spent: new work is refused" : "spent", "bad") : row.runsOutAt ? moment(row.runsOutAt) : "not at this pace") },
      { title: "Renews", cell: (row) => moment(row.renewsAt) },
    ], rows, { key: (row) => `${row.team}/${row.measure}` }),
    notes.map((note) => remark(`Partial. ${sentence(note)}`)));
}

function byTeam(answer, asked) {
  const nameOf = (item) => (item.idle ? "(idle)" : (item.team ?? UNATTRIBUTED));
  const teams = [...Map.groupBy(answer.items, nameOf)]
    .map(([name, items]) => ({ name, items, idle: items[0].idle, cost: items.reduce((sum, item) => sum + Number(item.cost), 0) }))
    .sort((one, other) => Boolean(one.idle) - Boolean(other.idle) || other.cost - one.cost)
    .map((team, index) => ({ ...team, colour: team.idle ? "idle" : `team-${Math.min(index, COLOURS)}` }));
  const name = (team) => team.idle ? "idle" : h("a", { href: partsLink({ groupBy: "team" }, asked, team.items[0]) }, team.name);
  return card("cost", `By team, for each ${answer.step}`,
    teams.length > 0 && bars(answer, asked, teams),
    list("teams", [
      { title: "Team", value: (team) => team.name, cell: (team) => [h("span", { class: `swatch ${team.colour}` }), name(team)] },
      { title: "Cost", numeric: true, value: (team) => team.cost, cell: (team) => money(team.cost, answer.currency) },
      { title: "Share", numeric: true, cell: (team) => answer.total.cost > 0 && percent((100 * team.cost) / answer.total.cost) },
    ], teams, { key: (team) => team.name, empty: noneIn(answer, "nothing was placed") }),
    remark(`${money(answer.total.cost, answer.currency)} in all, from ${moment(answer.coverage[0].since)} to ${moment(answer.coverage[0].until)}. Prices: ${answer.prices.slice(0, 19)}…`));
}

function percent(share) {
  return share > 0 && share < 0.5 ? "<1%" : `${Math.round(share)}%`;
}

/** A step that is only partly over has a narrower bar, and not a taller one. */
function bars(answer, asked, teams) {
  const { items, currency, step } = answer;
  const [start, end] = [items[0].since, items.at(-1).until].map(Date.parse);
  const across = (time) => (1000 * (Date.parse(time) - start)) / (end - start);
  const tops = new Map();
  const blocks = teams.flatMap((team) => team.items.filter((item) => item.cost > 0).map((item) => {
    tops.set(item.since, (tops.get(item.since) ?? 0) + Number(item.cost));
    return { item, team, top: tops.get(item.since) };
  }));
  const most = Math.max(0, ...tops.values());
  const when = (time) => moment(time).slice(5, step === "hour" ? 16 : 10);
  return h("figure", { class: "bars" },
    h("figcaption", { class: "faint" }, `Highest: ${money(most, currency)}`),
    h("svg", { viewBox: `0 0 1000 ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": `Cost for each ${step}, stacked by team` },
      blocks.map(({ item, team, top }) => h("rect", {
        class: `${team.colour}${item.blindShare > 0 ? " guessed" : ""}`,
        onclick: () => item.idle || location.assign(partsLink(answer, asked, item)),
        x: across(item.since),
        width: 0.92 * (across(item.until) - across(item.since)),
        y: HEIGHT * (1 - top / most),
        height: (HEIGHT * item.cost) / most,
      }, h("title", {}, `${when(item.since)}, ${team.name}: ${money(item.cost, currency)}${item.blindShare > 0 ? ", partly blind" : ""}`)))),
    h("div", { class: "faint" }, h("span", {}, when(start)), h("span", {}, when(end))));
}
