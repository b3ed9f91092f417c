import type { Reader } from "./reader.ts";
import type { Surroundings } from "./surroundings.ts";
import * as Role from "./word-roles.ts";

/** Where a word can stand to a mention, here of the staff, and how much it counts there. */
export const STANDINGS = [
  { name: "before", amount: 1 }, // "I TOLD the staff"
  { name: "next", amount: 1 }, // "the staff SAID"
  { name: "leading", amount: 0.6 }, // in its clause: "WE waited for the staff"
  { name: "following", amount: 0.6 }, // "the staff never CAME"
  { name: "beyond", amount: 0.3 }, // in another clause
] as const;
const [BEFORE, NEXT, LEADING, FOLLOWING, BEYOND] = STANDINGS.keys();

/** Sums over the words about the mention just surveyed. A word's key is its id times the standings, plus its standing. */
export function sumOverCompany(reader: Reader, around: Surroundings, weightOf: (key: number) => number): number {
  const { words } = reader.tokens;
  const { roles, clauses } = reader.grammar;
  const start = reader.mentions.starts[around.mention];
  const end = reader.mentions.ends[around.mention];
  let before = start - 1;
  while (before > around.first && roles[before] & Role.DETERMINER) before--;
  let sum = 0;
  for (let at = around.first; at <= around.last; at++) {
    if (at >= start && at < end) continue;
    const key = words[at] * STANDINGS.length;
    sum += weightOf(key + (clauses[at] !== clauses[start] ? BEYOND : at < start ? LEADING : FOLLOWING));
    if (at === before || at === end) sum += weightOf(key + (at === end ? NEXT : BEFORE));
  }
  return sum;
}
