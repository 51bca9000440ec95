// The one control for time. It chooses a window, an instant and a zone, which all go along to the next view.
import { instantOf, moment, timeZone } from "./clock.js";
import { h } from "./dom.js";
import { select } from "./parts.js";
import { choose, linkWith } from "./place.js";

/** By name, the `since` and the `until` of each. The server reads these words, as it does for the commands. */
const PERIODS = new Map([
  ["the last hour", ["1h"]], ["the last 6 hours", ["6h"]], ["the last 24 hours", ["1d"]], ["the last 3 days", ["3d"]],
  ["the last 7 days", ["7d"]], ["the last 30 days", ["30d"]], ["the last 90 days", ["90d"]],
  ["today", ["today"]], ["yesterday", ["yesterday", "yesterday"]], ["this month", ["this-month"]], ["last month", ["last-month", "last-month"]],
]);

/** The window of a question. With no `since` chosen, it has the view's usual one. */
export function windowOf({ since, until }, usual) {
  return { since: since || usual, until, zone: timeZone() };
}

export function nameOfWindow({ since, until }) {
  const [name] = [...PERIODS].find(([, period]) => period[0] === since && period[1] === until) ?? [];
  return name ?? (since && since === until ? since : [since && `from ${moment(since)}`, until && `until ${moment(until)}`].filter(Boolean).join(" "));
}

/** `usual` names what the view shows while nothing is chosen. */
export function timeControl(query, usual = "now") {
  const chosen = nameOfWindow(query);
  const onchange = ({ target }) => {
    const [since, until] = PERIODS.get(target.value) ?? [];
    choose({ since, until });
  };
  const onsubmit = (event) => {
    event.preventDefault();
        // Only what was edited: the other fields may still show the choice before the last, and in another zone.
    const edited = [...event.target.querySelectorAll("input")].filter((input) => input.value !== input.defaultValue);
    const typed = Object.fromEntries(edited.map((input) => [input.name, input.value.trim()]));

    event.target.querySelector("details").open = false;
    // The instant is read in the zone that comes with it, and then stays put while time goes on.
    choose(typed);
        if (typed.at) {
      location.replace(linkWith({ at: instantOf(typed.at) }));
    }

    dispatchEvent(new Event("refresh"));
  };
  const field = (label, name, placeholder, value) => h("label", {}, label, h("input", { name, placeholder, value: value ?? "" }));
  const shown = (time) => time && moment(time);
  return h("form", { id: "time", class: "controls", onsubmit },
    select("Time", "period", chosen, [["", usual], ...new Set([...PERIODS.keys(), chosen].filter(Boolean))], onchange),
    h("details", {}, h("summary", { class: "button", title: "Exact times, an instant, and the zone" }, timeZone()),
      h("div", { class: "card stack" },
        field("Since", "since", "2026-03-01, yesterday or 7d", shown(query.since)),
        field("Until", "until", "now; the same day for all of it", shown(query.until)),
        field("At an instant", "at", "2026-03-03 03:12, or 2h", shown(query.at)),
        field("Zone", "zone", "that of this browser", timeZone()),
        h("button", { class: "primary" }, "Go"))),
    query.at && h("button", { type: "button", id: "now", class: "primary", onclick: () => choose({ at: "" }) }, "Back to now"));
}
