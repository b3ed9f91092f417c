/* The roles that a user can give a column, and where the market file keeps each. */

import { listOf } from "../../../core/list-of.ts";
import type { DraftTable } from "../../../markets/draft/schema.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import { entriesOf, type FileEntry, writingColumns } from "../../../markets/market-file/files.ts";
import type { Editing } from "./editing.ts";

export const REVIEW_ROLES = {
  item: "The item reviewed",
  text: "The review’s text",
  liked: "What was liked",
  disliked: "What was disliked",
  title: "The review’s title",
  rating: "The overall rating",
  date: "The review’s date",
  asOf: "The day of the export",
  id: "The review’s id",
  reviewer: "Who wrote it",
  attributes: "To filter reviews by",
  marks: "A mark for one topic",
};

export const ITEM_ROLES = {
  key: "The item’s id",
  name: "The item’s name",
  brand: "The item’s brand",
  url: "The item’s URL",
  about: "What describes it",
  lat: "Latitude",
  lon: "Longitude",
  feature: "To compare items by",
};

export type Role = keyof typeof REVIEW_ROLES | keyof typeof ITEM_ROLES;

const TAKES_MANY: Role[] = ["text", "liked", "disliked", "about", "attributes", "marks", "feature"];

type Keys = Record<string, unknown>;
type Place = Pick<Editing, "draft" | "proposed"> & { table: DraftTable };

const isSameFile = (a: FileEntry, b: FileEntry): boolean =>
  a.file === b.file && a.member === b.member && a.sheet === b.sheet;

/** Whether an entry is one of this table's, and names its own columns. Other files go by those of the section. */
function namesOwnColumns(entry: string | FileEntry, { draft, proposed, table }: Place): entry is FileEntry {
  if (typeof entry === "string" || !table.tables.some((at) => isSameFile(draft.tables[at], entry))) return false;
  return entriesOf(proposed.reviews).some((one) => isSameFile(one, entry) && writingColumns(one).length > 0);
}

export const featureColumn = ([name, feature]: [string, MarketDefinition["features"][string]]): string[] =>
  feature.type === "opinion" ? [] : [feature.column ?? name];

export function columnsIn(definition: MarketDefinition, role: Role, place: Place): string[] {
  const { items, reviews, closest, features } = definition;
  if (role === "marks") return Object.values(reviews?.marks ?? {});
  if (role === "feature") return Object.entries(features).flatMap(featureColumn);
  if (role === "lat" || role === "lon") return listOf(closest?.place?.[role]);
  const own = role !== "attributes" && entriesOf(reviews).find((entry) => namesOwnColumns(entry, place));
  const keys = (role in ITEM_ROLES ? items : own || reviews) as Keys | undefined;
  return listOf(keys?.[role === "key" ? "id" : role] as string | string[] | undefined);
}

function withColumns(definition: MarketDefinition, role: Role, names: string[], place: Place): MarketDefinition {
  const { items, reviews, closest, features } = definition;
  const value = names.length > 1 || (names[0] && ["about", "attributes"].includes(role)) ? names : names[0];
  if (role === "feature") {
    const kept = Object.entries(features).filter((entry) => featureColumn(entry).every((name) => names.includes(name)));
    const added = place.draft.items.columns.flatMap(({ name, feature }) =>
      feature && name === names.at(-1) && !kept.flatMap(featureColumn).includes(name)
        ? [[feature.name, feature.definition]]
        : [],
    );
    return { ...definition, features: Object.fromEntries([...kept, ...added]) };
  }
  if (role === "lat" || role === "lon") {
    const changed = { ...closest?.place, [role]: value };
    return { ...definition, closest: { ...closest, place: changed.lat || changed.lon ? changed : undefined } };
  }
  if (role in ITEM_ROLES) return { ...definition, items: { ...items, [role === "key" ? "id" : role]: value } };
  if (!reviews) return definition;
  if (role === "marks") {
    const topicOf = (name: string) => Object.entries(reviews.marks ?? {}).find(([, column]) => column === name)?.[0];
    const marks = names.map((name) => [
      topicOf(name) ??
        name
          .replace(/[<>=+\s]+/g, " ")
          .trim()
          .toLowerCase(),
      name,
    ]);
    return { ...definition, reviews: { ...reviews, marks: Object.fromEntries(marks) } };
  }
  const files = [reviews.file].flat();
  if (role === "attributes" || !files.some((entry) => namesOwnColumns(entry, place))) {
    return {
      ...definition,
      reviews: { ...reviews, [role]: value, ...(role === "date" && !value && { since: undefined }) },
    };
  }
  const file = files.map((entry) => (namesOwnColumns(entry, place) ? { ...entry, [role]: value } : entry));
  return { ...definition, reviews: { ...reviews, file } };
}

/** Moves a column from one role to another. It takes the place of the column that had a role for one. */
export function withRole(
  definition: MarketDefinition,
  column: string,
  [from, to]: (Role | undefined)[],
  place: Place,
): MarketDefinition {
  const others = (role: Role) => columnsIn(definition, role, place).filter((name) => name !== column);
  const freed = from ? withColumns(definition, from, others(from), place) : definition;
  return to ? withColumns(freed, to, [...(TAKES_MANY.includes(to) ? others(to) : []), column], place) : freed;
}
