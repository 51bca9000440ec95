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

/** For columns, which people compare and add up: bytes are always in GiB. */
export function exact(key, value = 0) {
  if (!isBytes(key) || value === 0) {
    return human(key, value);
  }
  const text = number(value / 2 ** 30);
  return /[1-9]/.test(text) ? `${text}Gi` : `${value < 0 ? ">-" : "<"}0.001Gi`;
}

export function signed(key, value) {
  return value ? (value > 0 ? "+" : "") + exact(key, value) : "";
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
