import { listOf } from "../../../core/list-of.ts";
import type { Draft } from "../../../markets/draft/schema.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";

type Members = Record<string, unknown>;

const hasMembers = (value: unknown): value is Members =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `next`, with whatever the user changed between `proposed` and `edited`. */
export function carryEdits<Value>(proposed: Value | undefined, edited: Value | undefined, next: Value): Value {
  if (JSON.stringify(proposed) === JSON.stringify(edited)) return next;
  if (!hasMembers(edited) || !hasMembers(next)) return edited as Value;
  const members = Object.keys({ ...next, ...edited }).map((key) => [
    key,
    carryEdits((proposed as Members | undefined)?.[key], edited[key], next[key]),
  ]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

const WHERE = ["file", "member", "sheet", "encoding"];
const COLUMN_KEYS = "id name url brand about item text liked disliked date title rating reviewer".split(" ");

/** A section on its new files. It keeps its own columns if the files have them all, and else takes the drafted ones. */
function onNewFiles<Section extends Members>(own: Section | undefined, drafted: Section, columns: string[]): Section {
  const named = COLUMN_KEYS.flatMap((key) => listOf(own?.[key] as string | string[] | undefined));
  const known = new Set(columns.map((name) => name.toLowerCase()));
  if (!own || !named.every((name) => known.has(name.toLowerCase()))) return drafted;
  return { ...own, ...Object.fromEntries(WHERE.map((key) => [key, drafted[key]])) };
}

/** A market's settings, with each kind of table that was dropped in the place of its old one. */
export function withNewTables(served: MarketDefinition, { definition: drafted, tables }: Draft): MarketDefinition {
  const columnsOf = (role: string) => tables.filter((table) => table.role === role).flatMap(({ columns }) => columns);
  const gainsItems = drafted.items?.file !== undefined && served.items?.file === undefined;
  const gainsReviews = drafted.reviews !== undefined && served.reviews === undefined;
  const gained = Object.entries(drafted.features).filter(([, { type }]) =>
    type === "opinion" ? gainsReviews : gainsItems,
  );
  return {
    ...served,
    domain: served.domain ?? (gainsReviews ? drafted.domain : undefined),
    items: drafted.items?.file
      ? onNewFiles(gainsItems ? undefined : served.items, drafted.items, columnsOf("items"))
      : served.items,
    reviews: drafted.reviews ? onNewFiles(served.reviews, drafted.reviews, columnsOf("reviews")) : served.reviews,
    segments: drafted.segments ?? served.segments,
    features: { ...Object.fromEntries(gained), ...served.features },
  };
}

/** A factor may name a feature that has been unticked since. */
export function withoutLooseEnds(definition: MarketDefinition): MarketDefinition {
  const isThere = (name: string) => Object.hasOwn(definition.features, name);
  const factors = Object.entries(definition.closest ?? {}).map(([name, factor]) => {
    if ("features" in factor) return [name, { ...factor, features: factor.features?.filter(isThere) }];
    const isLoose = "feature" in factor && factor.feature !== undefined && !isThere(factor.feature);
    return [name, isLoose ? { ...factor, feature: undefined } : factor];
  });
  return { ...definition, closest: definition.closest && Object.fromEntries(factors) };
}
