import { attempt } from "./api.js";
import { h } from "./dom.js";
import { badge, card, heading, notice, remark, reportCaveats, select, sentence, tile, unlessRefused } from "./parts.js";
import { linkTo } from "./place.js";
import { list } from "./table.js";
import { localInput, moment, money, number, UNATTRIBUTED, ZONE } from "./units.js";

const STEPS = new Map([["2d", "hour"], ["7d", "day"], ["30d", "day"], ["90d", "day"]]);
/** The style sheet has a colour for so many teams. The rest share one. */
const COLOURS = 8;
const HEIGHT = 100;
const HOURS = { gpuHours: "GPU-hours", coreHours: "core-hours" };

export async function cost(query) {
  const range = STEPS.has(query.range) ? query.range : "30d";
  const { cluster, zone = ZONE } = query;
  const now = new Date();
  const [first, firstBefore] = [0, 1].map((back) => new Date(now.getFullYear(), now.getMonth() - back, 1));
  const total = (since, until) => attempt(["report"], { cluster, groupBy: "cluster", since: since.toISOString(), until: until?.toISOString() });
  // In turn, since a server works on few reports at once.
  const series = await attempt(["report"], { cluster, zone, since: range, step: STEPS.get(range), groupBy: "team" });
  const months = series.currency && {
    soFar: await total(first),
    sameDays: await total(firstBefore, new Date(Math.min(first, firstBefore.getTime() + (now - first)))),
    before: await total(firstBefore, first),
  };
  const budgets = await attempt(["budgets"]);
  return {
    title: "Cost",
    settled: ![series, ...Object.values(months || {})].some((answer) => answer.passing),
    content: [
      heading([], "Cost", select("Over", "range", range, [...STEPS.keys()])),
      unlessRefused(series, () => months
        ? [monthTiles(months), reportCaveats(series), byTeam(series, range)]
        : notice("warn", "This server has no prices: start it with --prices FILE.")),
      budgets.items?.length > 0 && budgetsCard(budgets),
    ],
  };
}

function monthTiles({ soFar, sameDays, before }) {
  const isWhole = (answer) => !answer.refused && !answer.partial;
  const change = isWhole(soFar) && isWhole(sameDays) && sameDays.total.cost > 0 && Math.round(100 * (soFar.total.cost / sameDays.total.cost - 1));
  const month = (key, title, answer, more) => answer.refused
    ? tile(key, title, "–", "not on record")
    : tile(key, title, money(answer.total.cost, answer.currency), answer.partial ? `Partial. ${sentence(answer.notes[0])}` : more);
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
      { title: "Team", value: (row) => row.team },
      { title: "Per", value: (row) => row.per },
      figure("Limit", "limit"), figure("Spent", "spent"), figure("Left", "left"),
      { title: "Runs out", cell: (row) => (row.exhausted ? badge(row.enforce ? "spent: new work is refused" : "spent", "bad") : row.runsOutAt ? moment(row.runsOutAt) : "not at this pace") },
      { title: "Renews", cell: (row) => moment(row.renewsAt) },
    ], rows, { key: (row) => `${row.team}/${row.measure}` }),
    notes.map((note) => remark(`Partial. ${sentence(note)}`)));
}

function byTeam(answer, range) {
  const nameOf = (item) => (item.idle ? "(idle)" : (item.team ?? UNATTRIBUTED));
  const teams = [...Map.groupBy(answer.items, nameOf)]
    .map(([name, items]) => ({ name, items, idle: items[0].idle, cost: items.reduce((sum, item) => sum + Number(item.cost), 0) }))
    .sort((one, other) => Boolean(one.idle) - Boolean(other.idle) || other.cost - one.cost)
    .map((team, index) => ({ ...team, colour: team.idle ? "idle" : `team-${Math.min(index, COLOURS)}` }));
  const name = (team) => team.idle ? "idle" : h("a", { href: linkTo(["report"], { since: range, team: team.name, groupBy: "application" }) }, team.name);
  return card("cost", `By team, for each ${answer.step}`,
    teams.length > 0 && bars(answer, teams),
    list("teams", [
      { title: "Team", value: (team) => team.name, cell: (team) => [h("span", { class: `swatch ${team.colour}` }), name(team)] },
      { title: "Cost", numeric: true, value: (team) => team.cost, cell: (team) => money(team.cost, answer.currency) },
      { title: "Share", numeric: true, cell: (team) => answer.total.cost > 0 && `${Math.round((100 * team.cost) / answer.total.cost)}%` },
    ], teams, { key: (team) => team.name, empty: "Nothing was placed in that time." }),
    remark(`${money(answer.total.cost, answer.currency)} in all, as of ${moment(answer.until)}. Prices: ${answer.prices.slice(0, 19)}…`));
}

/** A step that is only partly over has a narrower bar, and not a taller one. */
function bars({ items, currency, step }, teams) {
  const [start, end] = [items[0].since, items.at(-1).until].map(Date.parse);
  const across = (time) => (1000 * (Date.parse(time) - start)) / (end - start);
  const tops = new Map();
  const blocks = teams.flatMap((team) => team.items.filter((item) => item.cost > 0).map((item) => {
    tops.set(item.since, (tops.get(item.since) ?? 0) + Number(item.cost));
    return { item, team, top: tops.get(item.since) };
  }));
  const most = Math.max(0, ...tops.values());
  const when = (time) => localInput(time).slice(5, step === "hour" ? 16 : 10).replace("T", " ");
  return h("figure", { class: "bars" },
    h("figcaption", { class: "faint" }, `Highest: ${money(most, currency)}`),
    h("svg", { viewBox: `0 0 1000 ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": `Cost for each ${step}, stacked by team` },
      blocks.map(({ item, team, top }) => h("rect", {
        class: `${team.colour}${item.blindShare > 0 ? " guessed" : ""}`,
        x: across(item.since),
        width: 0.92 * (across(item.until) - across(item.since)),
        y: HEIGHT * (1 - top / most),
        height: (HEIGHT * item.cost) / most,
      }, h("title", {}, `${when(item.since)}, ${team.name}: ${money(item.cost, currency)}${item.blindShare > 0 ? ", partly blind" : ""}`)))),
    h("div", { class: "faint" }, h("span", {}, when(start)), h("span", {}, when(end))));
}
