import { InputError } from "../../core/errors.ts";
import { listOf } from "../../core/list-of.ts";
import { looseId } from "../indexing/read-items/item-ids.ts";
import { columnsFromReviews } from "../indexing/read-items/items.ts";
import { groupByProduct, namesAnOption } from "../indexing/read-items/product-names.ts";
import { parseRating } from "../indexing/read-reviews/ratings.ts";
import { type MarketDefinition, marketDefinitionSchema, marketNameSchema } from "../market-file/definition.ts";
import type { Table, TableSource } from "../tables/index.ts";
import type { Items } from "./catalogue.ts";
import { draftClosest, draftScope } from "./closest.ts";
import { judgeColumns } from "./column-features.ts";
import { describeTable, itemNotes, leftOutNotes, REASONS, reviewNotes } from "./describe.ts";
import { isTelling, marketNameFor, splitUnit } from "./headings.ts";
import { findSpellings } from "./namesakes.ts";
import { chooseDomain, withOpinions } from "./opinions.ts";
import { entryOf, keysOf, openTables, sampleLayouts } from "./pile.ts";
import { shareOf } from "./profile.ts";
import { renderYaml } from "./render.ts";
import type { ReviewLayout } from "./review-columns.ts";
import { attributesOf, marksOf, reviewsSection, textsIn } from "./review-files.ts";
import { correlation } from "./roles/features.ts";
import type { Settings } from "./roles/questions.ts";
import { type Column, playing } from "./roles/roles.ts";
import type { Direction } from "./roles/scorer.ts";
import type { Draft, Guess } from "./schema.ts";
import { withEncoding, withSettings } from "./settings.ts";
import { findSources } from "./sources.ts";

export interface DraftInput {
  /** Any tables, in any order. A source's name becomes its `file` in the definition. */
  files: readonly TableSource[];
  market?: string;
  /** The folder that the names start from. It may give the market its name. */
  folder?: string;
  set?: Settings;
}

const NO_REVIEWS =
  "There are no reviews, so this market ranks rivals by how alike they are. Reviews would add what customers " +
  "ask for, praise and fault, and whose customers each item can take. Add them later with `compset add-reviews`.";

/** The columns of `items`. Where the reviews name the items, their key needs no second mention. */
function itemKeys({ columns, id, settings }: Items) {
  const free = columns.filter((column) => settings || !id.includes(column));
  const [name] = playing(columns, "name");
  const isVariant = name && playing(columns, "lat").length === 0 && shareOf(name.cells, namesAnOption) >= 0.3;
  const products = isVariant ? groupByProduct([...new Set(name.cells)]) : [];
  const variantsByName =
    products.length > 0 && products.every(({ length }) => length <= Math.max(6, name.cells.length / 3));
  const chosen = {
    id: settings ? id : [],
    name: settings || id.length > 1 || name !== id[0] ? playing(columns, "name").slice(0, 1) : [],
    url: playing(columns, "url").slice(0, 1),
    about: playing(free, "about")
      .filter(({ distinct, filled }) => distinct > filled / 5)
      .slice(0, 3),
    brand: playing(free, "brand")
      .filter(({ filled, cells, numbers }) => filled > cells.length / 2 && !numbers)
      .slice(0, 1),
  };
  return { ...settings, ...keysOf(chosen), ...(variantsByName && { variantsByName }) };
}

/** Among the reviews that mention a number, whether the items with more of it are clearly rated higher or lower. */
function directionIn(
  { keys, chosen: { rating } }: ReviewLayout,
  texts: string[],
  { id }: Items,
  column: Column,
): Direction {
  const [word = ""] = splitUnit(column.name).words.sort((a, b) => b.length - a.length);
  const ratings = new Map<string, number[]>();
  for (const [row, text] of texts.entries()) {
    const mark = text.toLowerCase().includes(word) ? parseRating(rating[0]?.cells[row] ?? "") : Number.NaN;
    if (mark >= 0 && !ratings.get(looseId(keys[row]))?.push(mark)) ratings.set(looseId(keys[row]), [mark]);
  }
  const pairs = (id[0]?.cells ?? []).flatMap((key, row) => {
    const marks = ratings.get(looseId(key));
    return marks ? [[Number(column.numbers?.values[row]), marks.reduce((sum, mark) => sum + mark) / marks.length]] : [];
  });
  const r = correlation(pairs);
  // Fisher's transformation, with a bar that allows for trying many columns.
  return Math.abs(Math.atanh(r)) * Math.sqrt(pairs.length - 3) > 3.5 ? (r > 0 ? "higher" : "lower") : "unknown";
}

/** Why the definition names each column. */
function usesIn({ items, reviews, closest, scope }: MarketDefinition, layout?: ReviewLayout): Map<string, string> {
  const ruled = [
    closest?.place?.lat,
    closest?.place?.lon,
    closest?.fame?.column,
    scope?.same,
    scope?.different,
  ].flatMap(listOf);
  const sections = {
    items,
    reviews: {
      attributes: reviews?.attributes,
      marks: Object.values(reviews?.marks ?? {}),
      ...keysOf(layout?.chosen ?? {}),
    },
  };
  const named = Object.entries(sections).flatMap(([section, keys = {}]) =>
    Object.entries(keys).flatMap(([key, names]) =>
      REASONS[section][key] ? [names].flat().map((name) => [name, REASONS[section][key]]) : [],
    ),
  );
  return new Map([...ruled.map((name) => [name, "The scope or a factor uses it."]), ...named] as [string, string][]);
}

/** Drafts a market file from any tables: a catalogue, reviews, or both. Close calls come back as `questions`. */
export async function draftMarket({ files, market, folder, set = {} }: DraftInput): Promise<Draft> {
  const misnamed = marketNameSchema.optional().safeParse(market).error;
  if (misnamed) throw new InputError(`"${market?.slice(0, 100)}" cannot name a market: ${misnamed.issues[0].message}`);
  const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const { tables, passedOver } = await openTables(sorted.map((source) => withEncoding(source, set)));
  const segments = tables.find((table) => ["needs", "customers"].every((name) => table.find(name) !== undefined));
  const samples = await sampleLayouts(tables.filter((table) => table !== segments));
  if (samples.length === 0)
    throw new InputError("these are customers' needs. Give a table of items too.", { file: tables[0].file });
  const { items, reviews, ...found } = await findSources(samples, set);
  const reviewTables = reviews.flatMap((layout) => layout.tables);
  const hasReviews = reviews.length > 0;

  const written = reviews.map(textsIn);
  const texts = written.flat().filter(Boolean);
  const guessed = await chooseDomain(texts, items.columns);
  const domain = "domain" in set ? marketDefinitionSchema.shape.domain.safeParse(set.domain).data : guessed?.domain;
  const spare = items.columns.filter((column) => column !== items.id[0]);
  const directionInReviews = (column: Column) =>
    hasReviews ? directionIn(reviews[0], written[0], items, column) : "unknown";
  const verdicts = await judgeColumns(spare, { domain, hasReviews, directionInReviews });
  const fromColumns = verdicts.flatMap(({ feature, included, reason }) =>
    feature && included ? { ...feature, reason } : [],
  );
  const itemNames = playing(items.columns, "name")[0]?.cells ?? reviewTables.map(({ name }) => name);
  const features = hasReviews ? await withOpinions(fromColumns, domain, texts, itemNames) : fromColumns;

  const ofItems = itemKeys(items);
  const plain = marketDefinitionSchema.parse({
    market:
      market ??
      marketNameFor(
        (items.settings ? items.tables : reviewTables).map(({ source }) => source.name),
        folder,
      ),
    ...(domain && { domain }),
    ...(Object.keys(ofItems).length > 0 && { items: ofItems }),
    ...(hasReviews && { reviews: reviewsSection(reviews) }),
    ...(segments && { segments: entryOf(segments) }),
    features: Object.fromEntries(features.map((feature) => [feature.name, feature.definition])),
  });
  const { closest, guesses: factors } = draftClosest(plain, spare, verdicts);
  const { scope, guesses: rules } = draftScope({ ...items, columns: spare });
  const whole = { ...plain, closest, ...(rules.length > 0 && { scope }) };
  const attributes = attributesOf(reviews);
  const marks = marksOf(
    reviews,
    features.flatMap(({ name, definition }) => (definition.type === "opinion" ? name : [])),
  );
  const details = { ...(attributes.length > 0 && { attributes }), ...(Object.keys(marks).length > 0 && { marks }) };
  if (hasReviews) whole.reviews = { ...reviewsSection(reviews, columnsFromReviews(whole)), ...details };
  const definition = withSettings(whole, set, tables);

  const isUnnamed = !market && !isTelling(definition.market.split("-"));
  const guesses: Guess[] = [
    ...(isUnnamed
      ? [{ path: ["market"], reason: "The files' names don't say what the market is. Give it a name." }]
      : []),
    ...(guessed && domain === guessed.domain ? [{ path: ["domain"], reason: guessed.reason }] : []),
    ...(["items", "reviews"] as const).flatMap((section) =>
      Object.keys(definition[section] ?? {}).flatMap((key) =>
        REASONS[section][key] ? { path: [section, key], reason: REASONS[section][key] } : [],
      ),
    ),
    ...features.map(({ name, reason }) => ({ path: ["features", name], reason })),
    ...factors,
    ...rules,
  ];
  const roleOf = (table: Table) =>
    items.tables.includes(table)
      ? "items"
      : reviewTables.includes(table)
        ? "reviews"
        : table === segments
          ? "segments"
          : "unused";
  const unused = tables
    .filter((table) => roleOf(table) === "unused")
    .map(({ file }) => ({ file, reason: "neither these items nor reviews of them" }));
  const [key, ...apart] = items.settings || definition.items?.merge ? [] : reviews[0].chosen.item;
  const spellings =
    key?.role !== "id" && key?.shapes.words > 0.5 && key.kind !== "url" && apart.length === 0 ? findSpellings(key) : {};
  const [main, ...otherReviews] = reviews.map((layout) => describeTable(layout, tables, usesIn(definition, layout)));
  const draft: Omit<Draft, "yaml"> = {
    definition,
    guesses,
    notes: [
      ...itemNotes(items.columns, verdicts, spellings),
      ...found.notes,
      ...new Set(reviews.flatMap(reviewNotes)),
      ...leftOutNotes([...unused, ...passedOver]),
      ...(hasReviews || segments ? [] : [NO_REVIEWS]),
    ],
    questions: [
      ...found.questions,
      ...reviews.flatMap(({ questions }) =>
        questions.map((one) => (reviews.length > 1 ? { ...one, key: `${one.file}:${one.key}` } : one)),
      ),
    ],
    spellings,
    tables: tables.map((table) => ({
      ...entryOf(table),
      label: table.file,
      role: roleOf(table),
      columns: [...table.columns],
    })),
    items: describeTable(items, tables, usesIn(definition, items.settings ? undefined : reviews[0]), verdicts),
    reviews: main,
    otherReviews,
  };
  return { yaml: renderYaml(draft), ...draft };
}
