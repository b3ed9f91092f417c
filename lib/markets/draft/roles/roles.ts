import type { ColumnProfile } from "../profile.ts";

/** What a column can say of an item. */
// biome-ignore format: a list of words
export const ITEM_ROLES = [
  "id", "name", "url", "about", "brand", "owner", "kind", "price", "currency",
  "lat", "lon", "town", "address", "fame", "score", "feature",
] as const;

/** What it can say of one review. `copy` is a translation, a preview or a cleaned form of the text. */
// biome-ignore format: a list of words
export const REVIEW_ROLES = [
  "text", "liked", "disliked", "title", "copy", "reply", "reviewId", "reviewer",
  "rating", "recommends", "mark", "date", "age", "year", "month", "day", "attribute",
] as const;

/** `asOf` is the day of the scrape, and `aside` is writing on something else. */
export const ROLES = [...ITEM_ROLES, ...REVIEW_ROLES, "asOf", "aside", "personal", "other"] as const;

export type Role = (typeof ROLES)[number];

export const WRITING: readonly Role[] = ["text", "liked", "disliked"];
const PEOPLE: readonly Role[] = ["reviewer", "personal", "reply"];
export const IDENTITY: readonly Role[] = ["id", "name", "url"];

/** A column with its chance of each role, and the role that it was given. */
export interface Column extends ColumnProfile {
  chances: Record<Role, number>;
  role: Role;
}

export const chanceOf = ({ chances }: Column, roles: readonly Role[]): number =>
  roles.reduce((sum, role) => sum + chances[role], 0);

/** The columns that have one of these roles, the likeliest first. */
export const playing = (columns: readonly Column[], ...roles: Role[]): Column[] =>
  columns.filter(({ role }) => roles.includes(role)).sort((a, b) => chanceOf(b, roles) - chanceOf(a, roles));

/** Whether its cells may name people, and so are never shown. */
export const isPrivate = (column: Column): boolean => PEOPLE.includes(column.role) || chanceOf(column, PEOPLE) > 0.2;

export const byPosition = (a: Column, b: Column): number => a.at - b.at;
