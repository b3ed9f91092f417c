import { type Sense, says } from "./headings.ts";
import type { ColumnProfile } from "./profile.ts";
import type { Guess } from "./schema.ts";

/** One column or several, picked for a purpose, and why. */
export interface Choice {
  columns: ColumnProfile[];
  reason: string;
}

/** By their keys in the market file. */
export type Roles<Key extends string = string> = Partial<Record<Key, Choice>>;

export function choose(picked: ColumnProfile | ColumnProfile[] | undefined, reason: string): Choice | undefined {
  const columns = [picked ?? []].flat();
  return columns.length > 0 ? { columns, reason } : undefined;
}

export const bonus = (column: ColumnProfile, sense: Sense, points: number): number =>
  says(column.name, sense) ? points : 0;

export const chosen = (roles: Roles): [string, Choice][] =>
  Object.entries(roles).filter((entry): entry is [string, Choice] => entry[1] !== undefined);

export const columnsIn = (roles: Roles): ColumnProfile[] => chosen(roles).flatMap(([, { columns }]) => columns);

export function keysOf(roles: Roles): Record<string, string | string[]> {
  const names = (role: string, columns: ColumnProfile[]) =>
    columns.length === 1 && role !== "about" ? columns[0].name : columns.map(({ name }) => name);
  return Object.fromEntries(chosen(roles).map(([role, { columns }]) => [role, names(role, columns)]));
}

export const guessesAt = (section: string, roles: Roles): Guess[] =>
  chosen(roles).map(([role, { reason }]) => ({ path: [section, role], reason }));
