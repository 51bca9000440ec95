// Figures as the commands show them.

export const PODS = "pods";
export const CPU = "requests.millicpu";
export const MEMORY = "requests.memory";
export const UNATTRIBUTED = "unattributed";

const BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi"];

export function isBytes(key) {
  return (key.includes("/") ? /\.storageclass\..*\/requests\.storage$/ : /\.memory$|storage$|\.hugepages-/).test(key);
}

export function number(value, decimals = 3) {
  return value.toLocaleString("en-US", { maximumFractionDigits: decimals });
}

export function human(key, value = 0) {
  if (!isBytes(key)) {
    return number(key.endsWith(".millicpu") ? value / 1000 : value);
  }
  const unit = Math.min(BINARY.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(value))) / 10));
  return number(value / 1024 ** unit, 1) + BINARY[unit];
}

/** What is less than a cent keeps two digits, so that it does not pass for free. */
export function money(amount, currency) {
  const small = Number(amount) !== 0 && Math.abs(amount) < 0.005;
  return Number(amount).toLocaleString("en-US", { style: "currency", currency, ...(small && { maximumSignificantDigits: 2 }) });
}

export function hours(value) {
  return value.toLocaleString("en-US", { minimumFractionDigits: 3, maximumFractionDigits: 3 });
}

/** For columns that people add up: bytes in the largest unit that loses nothing. */
export function exact(key, value = 0) {
  if (!isBytes(key)) {
    return human(key, value);
  }
  const unit = Math.max(0, BINARY.findLastIndex((_, power) => Math.abs(value) >= 1024 ** power && value % (1024 ** power / 8) === 0));
  return number(value / 1024 ** unit) + BINARY[unit];
}

export function signed(key, value) {
  return value ? (value > 0 ? "+" : "") + exact(key, value) : "";
}

/** A time as people type it, in their zone. Whatever else is left for the server to read, or to refuse. */
export function instantOf(typed) {
  const [, count, unit] = typed.match(/^(\d+) ?([smhd])( ago)?$/) ?? [];
  const [, day, hour = "0", rest = ":00"] = typed.match(/^(\d{4}-\d\d-\d\d)(?:[ T](\d\d?)(:\d\d(?::\d\d)?))?$/) ?? [];
  const time = new Date(count ? Date.now() - 1000 * count * { s: 1, m: 60, h: 3600, d: 86_400 }[unit] : `${day}T${hour.padStart(2, "0")}${rest}`);
  return isNaN(time) || (day && !localInput(time).startsWith(day)) ? typed : time.toISOString();
}

export function nameOf(key) {
  return key.replace("millicpu", "cpu").replace(/^requests\./, "");
}

/** Cpu and memory, and then every other request that any of the amounts has. */
export function keysOf(amounts) {
  const more = amounts.flatMap((amount) => Object.keys(amount ?? {})).filter((key) => key.startsWith("requests."));
  return [...new Set([CPU, MEMORY, ...more.sort()])];
}

export function age(seconds) {
  const [length, unit] = [[86_400, "d"], [3600, "h"], [60, "m"]].find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return Math.floor(Math.max(0, seconds) / length) + unit;
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** In the reader's zone. */
export function localInput(time) {
  const date = new Date(time);
  return isNaN(date) ? "" : new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function moment(time) {
  return localInput(time).replace("T", " ") || time;
}

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
