import { columnKey } from "../../../core/column-key.ts";
import { listOf } from "../../../core/list-of.ts";
import type { Draft } from "../../../markets/draft/schema.ts";
import type { FeatureDefinition, MarketDefinition } from "../../../markets/market-file/definition.ts";
import { entriesOf } from "../../../markets/market-file/files.ts";
import { featureColumn } from "./roles.ts";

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
const COLUMN_KEYS = "id name url brand about item text liked disliked date asOf title rating reviewer attributes".split(
  " ",
);

/** A section on its new files. It keeps its own columns if the files have them all, and else takes the drafted ones. */
function onNewFiles<Section extends Members>(own: Section | undefined, drafted: Section, columns: string[]): Section {
  const named = COLUMN_KEYS.flatMap((key) => listOf(own?.[key] as string | string[] | undefined));
  const known = new Set(columns.map((name) => name.toLowerCase()));
  if (!own || !named.every((name) => known.has(name.toLowerCase()))) return drafted;
  return { ...own, ...Object.fromEntries(WHERE.map((key) => [key, drafted[key]])) };
}

/** Whether a part of a market file names only columns that the draft's tables have. */
function fitsDraft({ tables }: Draft, names: unknown): boolean {
  const known = new Set(tables.flatMap(({ columns }) => columns.map(columnKey)));
  return [names ?? []]
    .flat(2)
    .every((name) => typeof name !== "string" || known.has(columnKey(name)) || /^\d{4}-/.test(name));
}

/** `own`, with the drafted form of each member that doesn't fit, or without it if there is none. */
function fitted<Section extends object | undefined>(
  own: Section,
  drafted: Section,
  fits: (key: string, value: never) => boolean,
): Section {
  const members = Object.entries(own ?? {}).map(([key, value]) => [
    key,
    fits(key, value as never) ? value : (drafted as Members | undefined)?.[key],
  ]);
  return own && (Object.fromEntries(members.filter(([, value]) => value !== undefined)) as Section);
}

/** Edits were made on earlier files. Where one names a file or a column that is gone, `proposed` stands. */
export function onColumnsOf(draft: Draft, edited: MarketDefinition, proposed: MarketDefinition): MarketDefinition {
  const has = (names: unknown) => fitsDraft(draft, names);
  const filesIn = (file: unknown) => String(entriesOf({ file: file as string }).map((entry) => entry.file));
  const section = <Key extends "items" | "reviews">(name: Key) =>
    proposed[name]?.file === undefined && edited[name]?.file !== undefined
      ? proposed[name]
      : fitted(edited[name], proposed[name], (key, value: object) => {
          if (key === "file") return filesIn(value) === filesIn(proposed[name]?.file);
          return key === "marks" ? has(Object.values(value ?? {})) : !COLUMN_KEYS.includes(key) || has(value);
        });
  const reviews = proposed.reviews && section("reviews");
  return {
    ...edited,
    items: section("items"),
    reviews,
    features: fitted(edited.features, proposed.features, (name, feature: FeatureDefinition) =>
      feature.type === "opinion" ? reviews !== undefined : has(featureColumn([name, feature])),
    ),
    closest: fitted(edited.closest, proposed.closest, (_, factor?: Members) =>
      has([factor?.lat, factor?.lon, factor?.column]),
    ),
    scope: fitted(edited.scope, proposed.scope, (rule, names) => !["same", "different"].includes(rule) || has(names)),
    portfolio: has(Object.keys(edited.portfolio ?? {})) ? edited.portfolio : proposed.portfolio,
  };
}

/** A market's settings, with each kind of table that was dropped in the place of its old one. */
export function withNewTables(served: MarketDefinition, draft: Draft): MarketDefinition {
  const { definition: drafted, tables } = draft;
  const hasNewItems = drafted.items?.file !== undefined || (drafted.reviews && !served.items?.file);
  const { place } = served.closest ?? {};
  const { lat, lon } = (place?.lat ? place : served.scope?.near) ?? {};
  const isPlaced = place?.weight === 0 || (lat && fitsDraft(draft, [lat, lon]));
  const columnsOf = (role: string) => tables.filter((table) => table.role === role).flatMap(({ columns }) => columns);
  const gainsItems = drafted.items?.file !== undefined && served.items?.file === undefined;
  const gainsReviews = drafted.reviews !== undefined && served.reviews === undefined;
  const gained = Object.entries(drafted.features).filter(([name, { type }]) =>
    type === "opinion" ? gainsReviews : gainsItems || (hasNewItems && name === "price" && !served.closest?.price),
  );
  // A feature follows its column to a new heading.
  const kept = Object.entries(served.features).map(([name, feature]) => {
    const isGone = hasNewItems && !fitsDraft(draft, featureColumn([name, feature]));
    return [
      name,
      isGone && drafted.features[name]
        ? { ...feature, column: featureColumn([name, drafted.features[name]])[0] }
        : feature,
    ];
  });
  return {
    ...served,
    domain: served.domain ?? (gainsReviews ? drafted.domain : undefined),
    items: drafted.items?.file
      ? onNewFiles(gainsItems ? undefined : served.items, drafted.items, columnsOf("items"))
      : served.items,
    reviews: drafted.reviews ? onNewFiles(served.reviews, drafted.reviews, columnsOf("reviews")) : served.reviews,
    segments: drafted.segments ?? served.segments,
    features: Object.fromEntries([...gained, ...kept]),
    ...(hasNewItems &&
      !isPlaced &&
      drafted.closest?.place && { closest: { ...served.closest, place: drafted.closest.place } }),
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
