import type { ScopeDefinition } from "../market-file/definition.ts";
import { findCoordinates } from "./closest.ts";
import { says } from "./headings.ts";
import { best, type ColumnProfile } from "./profile.ts";
import type { Sample } from "./sample.ts";

type Rule = (item: number, rival: number) => boolean;

export interface DraftedScope {
  scope: ScopeDefinition;
  reasons: Map<keyof ScopeDefinition, string>;
  columns: ColumnProfile[];
}

/** A rule must leave three items in four this many rivals. */
const FEWEST_RIVALS = 3;
const PROBES = 200;
const NOBODY = /^(independent|indie|private|generic|unbranded|other|various|no brand)$/i;

const filledShare = ({ filled, cells }: ColumnProfile) => filled / cells.length;

export const mixedCurrency = (columns: readonly ColumnProfile[]): ColumnProfile | undefined =>
  columns.find(({ name, counts }) => says(name, "currency") && counts.length > 1);

function sameIn({ cells }: ColumnProfile): (item: number, rival: number) => boolean {
  const keys = cells.map((cell) => cell.toLowerCase());
  return (item, rival) => keys[item] === keys[rival];
}

/** Only what truly rules a rival out. Kind, distance and price are matters of degree, and so factors of `closest`. */
export function draftScope({ columns: all, rows, sampled }: Sample): DraftedScope {
  const columns = all.filter((column) => !column.personal && !column.fault);
  const drafted: DraftedScope = { scope: {}, reasons: new Map(), columns: [] };
  const everyone = Array.from({ length: sampled }, (_, at) => at);
  const probes = everyone.filter((at) => at % Math.ceil(sampled / PROBES) === 0);
  let rivals = probes.map((item) => everyone.filter((rival) => rival !== item));

  function adopt(key: "same" | "different", column: ColumnProfile | undefined, reason: string): void {
    if (!column) return;
    const same = sameIn(column);
    const admits: Rule = (item, rival) => !column.cells[item] || same(item, rival) === (key === "same");
    const left = rivals.map((list, at) => list.filter((rival) => admits(probes[at], rival)));
    const quartile = left.map(({ length }) => length).sort((a, b) => a - b)[Math.floor(left.length / 4)];
    if ((quartile * rows) / sampled < FEWEST_RIVALS) return;
    rivals = left;
    drafted.columns.push(column);
    drafted.scope[key] = [...(drafted.scope[key] ?? []), column.name];
    drafted.reasons.set(key, `${drafted.reasons.get(key) ?? ""} ${reason}`.trim());
  }

  const town = columns.find(
    (column) =>
      says(column.name, "town") && column.kind === "category" && filledShare(column) >= 0.9 && column.counts.length > 1,
  );
  if (!findCoordinates(columns)) adopt("same", town, "A rival is in the same town.");

  adopt("same", mixedCurrency(columns), "Prices compare only within one currency.");

  for (const [sense, reason] of [
    ["owner", "Items of one owner or brand are not each other's rivals."],
    ["family", "Variants of one product are not each other's rivals."],
  ] as const) {
    const column = best(columns, (candidate) => {
      const named = says(candidate.name, sense) && !candidate.counts.some(([value]) => NOBODY.test(value));
      return (
        named && filledShare(candidate) >= 0.95 && candidate.uniqueness < 1 && (says(candidate.name, "id") ? 2 : 1)
      );
    });
    adopt("different", column, reason);
  }
  return drafted;
}
