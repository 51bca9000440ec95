import { h } from "./dom.js";
import { table } from "./table.js";
import { exact, human, nameOf } from "./units.js";

const TIGHT = 0.8;

/** One resource of one quota. What is taken includes what is pending. */
function line(quota, key) {
  const hard = quota.hard[key];
  const pending = quota.pending[key] ?? 0;
  const taken = hard - quota.free[key];
  return { quota, key, hard, pending, taken, share: hard === 0 ? Number(taken > 0) : taken / hard };
}

function bar({ hard, pending, share }) {
  const percent = (part) => `${Math.max(0, Math.min(100, 100 * part))}%`;
  const level = share >= 0.95 ? "bad" : share >= TIGHT ? "warn" : "fine";
  return h("span", { class: `gauge ${level}` },
    h("svg", { "aria-hidden": "true" },
      h("rect", { class: "pending", height: "100%", width: percent(share) }),
      h("rect", { height: "100%", width: percent(share - (hard && pending / hard)) })),
    h("b", {}, `${Math.floor(100 * share)}%`));
}

/** The resource that a namespace is running out of, if it is. */
export function tightResource({ quotas: [quota] = [] }) {
  return quota?.tightest.length && line(quota, quota.tightest[0]).share >= TIGHT ? quota.tightest[0] : undefined;
}

/** With no right to see them, a namespace only seems to have none. */
export function followsQuotas({ staleKinds }) {
  return staleKinds?.ResourceQuota?.reason !== "forbidden";
}

export function pressure({ quotas: [quota] = [] }, none) {
  if (!quota?.tightest.length) {
    return h("span", { class: "faint" }, none);
  }
  const tightest = line(quota, quota.tightest[0]);
  return [bar(tightest), h("span", { class: "remark" }, `of ${human(tightest.key, tightest.hard)} ${nameOf(tightest.key)}`)];
}

/** Kubernetes counts nothing against an extended resource's bare name, or its limit. */
function isEnforced(key) {
  return /^[^/]*$|^requests\.|^count\/|class\.(storage|resource)\.k8s\.io\//.test(key);
}

export function quotaTable(quotas, empty) {
  const lines = quotas.flatMap((quota) => quota.tightest.map((key) => line(quota, key)));
  const amount = (title, value) => ({ title, numeric: true, cell: (row) => exact(row.key, value(row)) });
  const scope = (term) => (term.operator === "Exists" ? term.key : `${term.key} ${term.operator} ${term.values ?? ""}`);
  return table([
    { title: "Quota", cell: (row) => [row.quota.name, " ", h("span", { class: "remark" }, row.quota.scopes?.map(scope).join(", "))] },
    { title: "Resource", cell: (row) => (isEnforced(row.key) ? nameOf(row.key) : `${row.key} (not enforced)`) },
    { title: "Taken", cell: bar },
    amount("Used", (row) => row.quota.used[row.key]),
    lines.some((row) => row.quota.drift[row.key]) && amount("Drift", (row) => row.quota.drift[row.key]),
    amount("Pending", (row) => row.pending),
    amount("Free", (row) => row.quota.free[row.key]),
    amount("Hard", (row) => row.hard),
  ], lines, { key: (row) => `${row.quota.name}/${row.key}`, empty });
}
