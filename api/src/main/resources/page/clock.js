// Times, in the one zone that the address names.
import { here } from "./place.js";

const UNITS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const clocks = new Map();

export function timeZone() {
  return here().query.zone || Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Absent for a zone that the browser does not know. */
export function clockOf(zone) {
  if (!clocks.has(zone)) {
    // Java has more ways to write an offset than a browser takes.
    const named = zone.replace(/^(UTC?|GMT)(?=[+-])/, "").replace(/^(Z|UT)$/, "UTC");
    try {
      clocks.set(zone, new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone: named }));
    } catch {
      clocks.set(zone, undefined);
    }
  }
  return clocks.get(zone);
}

/** What is no time stays as it is. */
export function moment(time) {
  const date = new Date(time);
  const isExact = typeof time === "number" || /T.*(Z|[+-]\d\d:\d\d)$/.test(time);
  return isExact && !isNaN(date) ? (clockOf(timeZone())?.format(date) ?? date.toISOString()) : time;
}

/** Of a text such as 90m or 7d. */
export function millisOf(length) {
  const [, count, unit] = length?.match(/^(\d+) ?([smhdw])( ago)?$/) ?? [];
  return count * UNITS[unit];
}

/** A time as people type it. Whatever else is left for the server to read, or to refuse. */
export function instantOf(typed) {
  const [, day, hour = "0", rest = ":00"] = typed.match(/^(\d{4}-\d\d-\d\d)(?:[ T](\d\d?)(:\d\d(?::\d\d)?)?)?$/) ?? [];
  const wanted = `${day} ${hour.padStart(2, "0")}${rest.padEnd(6, ":00")}`;
  const asUtc = (text) => Date.parse(`${String(text).replace(" ", "T")}Z`);
  // The second step takes the offset of that day, where it is not that of the first guess.
  const nearer = (guess) => guess + asUtc(wanted) - asUtc(moment(guess));
  const time = day ? nearer(nearer(asUtc(wanted))) : Date.now() - millisOf(typed);
  return isNaN(time) || (day && moment(time) !== wanted) ? typed : new Date(time).toISOString();
}

/** The day, hour, minute or second that a time, or its beginning, stands for. */
export function periodOf(typed) {
  const since = Date.parse(instantOf(typed));
  const length = { 10: UNITS.d, 13: UNITS.h, 16: UNITS.m, 19: UNITS.s }[typed.length];
  if (!/^\d{4}-/.test(typed) || !length || isNaN(since)) {
    return undefined;
  }
  return length === UNITS.d ? { since: typed, until: typed } : { since: new Date(since).toISOString(), until: new Date(since + length).toISOString() };
}
