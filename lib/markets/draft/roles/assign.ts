/* From chances to roles. The cells must allow a role, and most roles go to one column at most. */

import type { ColumnProfile } from "../profile.ts";
import { type Column, chanceOf, REVIEW_ROLES, ROLES, type Role, WRITING } from "./roles.ts";

const SINGLE: readonly Role[] = ["title", "reviewId", "asOf", "brand", "kind", "price", "lat", "lon", "fame"];

const WANTED: readonly Role[] = ["price", "url", "lat", "lon"];
const LEAST_CHANCE = 0.15;

const isWithin = ({ numbers }: ColumnProfile, limit: number): boolean =>
  numbers !== undefined &&
  numbers.values.filter((value) => Math.abs(value) <= limit).length > numbers.values.length / 2;
const hasWords = ({ shapes, kind }: ColumnProfile): boolean =>
  shapes.words > 0.3 && shapes.bracketed < 0.9 && !["url", "boolean", "date"].includes(kind);
const hasMarks = ({ shapes, kind }: ColumnProfile): boolean =>
  shapes.rating >= 0.8 && shapes.age < 0.5 && kind !== "date";

/** What the build must be able to read in a column that has the role. */
const NEEDS: Partial<Record<Role, (column: ColumnProfile) => boolean>> = {
  ...Object.fromEntries([...WRITING, "title"].map((role) => [role, hasWords])),
  ...Object.fromEntries(["rating", "mark", "recommends"].map((role) => [role, hasMarks])),
  about: ({ shapes, kind }) => shapes.words > 0.3 && kind !== "url",
  date: ({ shapes }) => shapes.date >= 0.5,
  asOf: ({ shapes }) => shapes.date >= 0.5,
  age: ({ shapes }) => shapes.age >= 0.5,
  reviewId: ({ distinct, filled }) => distinct >= filled / 10,
  url: ({ kind }) => kind === "url",
  kind: ({ numbers, kind }) => !numbers && kind !== "boolean",
  fame: ({ numbers, placeholders }) => numbers !== undefined && !placeholders,
  lat: (column) => isWithin(column, 90),
  lon: (column) => isWithin(column, 180),
};

export function isPossible(column: ColumnProfile, role: Role): boolean {
  if (column.shapes.contact >= 0.3) return role === "personal";
  return column.filled === 0 || column.nameless ? role === "other" : (NEEDS[role]?.(column) ?? true);
}

/** In a catalogue, the chances of a review's roles go to the others. */
function asItems(column: Column, listsPeople: boolean): Column {
  const total = 1 - chanceOf(column, REVIEW_ROLES) || 1;
  const chances = ROLES.map((role) => [
    role,
    REVIEW_ROLES.some((one) => one === role) ? 0 : column.chances[role] / total,
  ]);
  return {
    ...column,
    chances: Object.fromEntries(chances),
    role: chanceOf(column, ["reviewer", "personal"]) > (listsPeople ? 0.2 : 0.5) ? "personal" : "other",
  };
}

/** Takes the likeliest pairs of column and role first. A column that loses its role to another may keep a lesser one. */
export function assignRoles(scored: readonly Column[], holdsReviews: boolean): Column[] {
  // Where the rows are people, such as tutors, an age or a weight is personal too.
  const listsPeople = scored.some(({ chances, shapes }) => chances.personal > 0.9 && shapes.contact < 0.3);
  const columns = scored.map(
    (column): Column => (holdsReviews ? { ...column, role: "other" } : asItems(column, listsPeople)),
  );
  const pairs = columns.flatMap((column) => {
    // A column that is surely writing is read, though it may be unclear whose side it takes.
    const [side] = WRITING.toSorted((a, b) => column.chances[b] - column.chances[a]);
    return ROLES.map((role) => ({ column, role, chance: chanceOf(column, role === side ? WRITING : [role]) }));
  });
  const open = new Set(columns.filter(({ role }) => role === "other"));
  for (const { column, role, chance } of pairs.sort((a, b) => b.chance - a.chance)) {
    const isTaken = SINGLE.includes(role) && columns.some((other) => other.role === role);
    // A column is not given up as bookkeeping while it has a fair chance of a role that a market would miss.
    const isWanted = role === "other" && chanceOf(column, WANTED) >= LEAST_CHANCE;
    if (!open.has(column) || chance < LEAST_CHANCE || isWanted || (isTaken && role !== "kind")) continue;
    column.role = isTaken ? "feature" : role;
    open.delete(column);
  }
  return columns;
}
