import { InputError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/wording.ts";
import { columnsFromReviews } from "../indexing/items.ts";
import { groupByProduct, namesAnOption } from "../indexing/product-names.ts";
import { marketDefinitionSchema, marketNameSchema } from "../market-file/definition.ts";
import type { PassedOver, Table, TableSource } from "../tables/index.ts";
import { columnsIn, guessesAt, keysOf } from "./choice.ts";
import { findCoordinates, withClosest } from "./closest.ts";
import { judgeColumns, UNREADABLE } from "./column-features.ts";
import { describeFound, describeReviews, describeTable } from "./describe.ts";
import { marketNameFor, says } from "./headings.ts";
import { isSpec } from "./namesakes.ts";
import { chooseDomain, type DraftedFeature, withOpinions } from "./opinions.ts";
import { entryOf, openTables, sortTables } from "./pile.ts";
import { type ColumnProfile, shareOf } from "./profile.ts";
import { renderYaml } from "./render.ts";
import { reviewsSection, textsOf } from "./review-files.ts";
import type { Sample } from "./sample.ts";
import type { Draft, FoundTable, Guess } from "./schema.ts";
import { draftScope, mixedCurrency } from "./scope.ts";
import { findSources } from "./sources.ts";
import { isVoiced } from "./writing.ts";

export interface DraftInput {
  /** Any tables, in any order. A source's name becomes its `file` in the definition. */
  files: readonly TableSource[];
  market?: string;
  /** The folder that the names start from. It may give the market its name. */
  folder?: string;
}

const FILES_NAMED = 10;
const VARIANTS_REASON =
  "Several names differ only in colour, size or carrier. Such a product takes one place in a list.";
const NO_REVIEWS =
  "There are no reviews, so this market ranks rivals by how alike they are. Reviews would add what customers " +
  "ask for, praise and fault, and whose customers each item can take: see `compset add-reviews`.";

/** Whether the names are a shop's titles, and some name the same product. */
function namesVariants({ columns }: Sample, names: ColumnProfile | undefined): boolean {
  if (!names || findCoordinates(columns) || shareOf(names.cells, namesAnOption) < 0.3) return false;
  const groups = groupByProduct([...new Set(names.cells)]);
  return groups.length > 0 && groups.every(({ length }) => length <= Math.max(6, names.cells.length / 3));
}

/** A catalogue may quote its reviews in a form that cannot be told apart into reviews. */
function unreadWritingNotes(columns: readonly ColumnProfile[]): string[] {
  const isWriting = (column: ColumnProfile) =>
    says(column.name, "review") && column.meanLength > 30 && isVoiced(column);
  const names = columns.filter(isWriting).map(({ name }) => quoted(name));
  return names.length > 0
    ? [`Writing that is not read: ${listed(names)}. To read it, give a table with one row for each review.`]
    : [];
}

function leftOutNotes(passedOver: readonly PassedOver[]): string[] {
  const reasons = [...new Set(passedOver.map(({ reason }) => reason))].slice(0, FILES_NAMED);
  return reasons.map((why) => {
    const files = passedOver.flatMap(({ file, reason }) => (reason === why ? file : []));
    const more = files.length > FILES_NAMED ? [`${files.length - FILES_NAMED} more`] : [];
    return `Left out: ${listed([...files.slice(0, FILES_NAMED), ...more])} (${why.replace(/\.$/, "")}).`;
  });
}

/** Guesses a market file from any tables: a catalogue, reviews, or both. */
export async function draftMarket({ files, market: given, folder }: DraftInput): Promise<Draft> {
  const misnamed = given === undefined ? undefined : marketNameSchema.safeParse(given).error;
  if (misnamed) throw new InputError(`"${given?.slice(0, 100)}" cannot name a market: ${misnamed.issues[0].message}`);
  const { tables, passedOver } = await openTables(files.toSorted((a, b) => (a.name < b.name ? -1 : 1)));
  const pile = await sortTables(tables);
  if (pile.reviews.length + pile.others.length === 0) {
    throw new InputError("these are customers' needs. Give a table of items too.", { file: tables[0].file });
  }
  const { items, catalogues, reviews, notes: sourceNotes } = await findSources(pile);
  const { sample, roles, names } = items;
  const itemTables = catalogues.flatMap((catalogue) => catalogue.tables);
  const reviewTables = reviews.flatMap((layout) => layout.sample.tables);
  const roleOf = (table: Table): FoundTable["role"] =>
    itemTables.includes(table)
      ? "items"
      : reviewTables.includes(table)
        ? "reviews"
        : table === pile.segments
          ? "segments"
          : "unused";

  const texts = textsOf(reviews);
  const guessed = await chooseDomain(texts, sample.columns);
  const domain = guessed?.domain;
  const itemKey = catalogues.length === 0 ? reviews[0].roles.item?.columns : undefined;
  const isKey = ({ at }: ColumnProfile) => itemKey?.some((column) => column.at === at);
  // What keeps namesakes apart, such as an engine, is still a feature.
  const apart = (roles.id?.columns.slice(1) ?? []).filter(isSpec);
  const isFree = (column: ColumnProfile) => apart.includes(column) || !columnsIn(roles).includes(column);
  const spare = sample.columns.filter((column) => isFree(column) && !isKey(column));
  const judged = judgeColumns(spare, { domain, hasReviews: reviews.length > 0, names });
  const fromColumns = judged.verdicts.flatMap(({ feature, included, reason }): DraftedFeature[] =>
    feature && included ? [{ ...feature, reason }] : [],
  );
  const itemNames = names?.cells ?? reviewTables.map(({ name }) => name);
  const features = reviews.length > 0 ? await withOpinions(fromColumns, domain, texts, itemNames) : fromColumns;
  const { scope, reasons, columns: inScope } = draftScope(sample);
  const variantsByName = namesVariants(sample, names);

  const itemKeys = { ...items.settings, ...keysOf(roles), ...(variantsByName && { variantsByName }) };
  const named = (itemTables.length > 0 ? itemTables : reviewTables).map(({ source }) => source.name);
  const plain = marketDefinitionSchema.parse({
    market: given ?? marketNameFor(named, folder),
    ...(domain && { domain }),
    ...(Object.keys(itemKeys).length > 0 && { items: itemKeys }),
    ...(reviews.length > 0 && { reviews: reviewsSection(reviews) }),
    ...(pile.segments && { segments: entryOf(pile.segments) }),
    features: Object.fromEntries(features.map((feature) => [feature.name, feature.definition])),
    ...(reasons.size > 0 && { scope }),
  });
  const { definition, ...closest } = withClosest(
    plain,
    sample.columns.filter((column) => !isKey(column)),
  );
  if (reviews.length > 1) definition.reviews = reviewsSection(reviews, columnsFromReviews(definition));
  const guesses: Guess[] = [
    ...(guessed ? [{ path: ["domain"], reason: guessed.reason }] : []),
    ...(catalogues.length === 0 && definition.items
      ? [{ path: ["items"], reason: "Columns of the reviews that are the same in all of an item's rows." }]
      : []),
    ...items.guesses,
    ...guessesAt("items", roles),
    ...(variantsByName ? [{ path: ["items", "variantsByName"], reason: VARIANTS_REASON }] : []),
    ...guessesAt("reviews", reviews[0]?.roles ?? {}),
    ...features.map(({ name, reason }) => ({ path: ["features", name], reason })),
    ...closest.guesses,
    ...[...reasons].map(([rule, reason]) => ({ path: ["scope", rule], reason })),
  ];

  const unused = pile.others.flatMap((other) => other.tables).filter((table) => roleOf(table) === "unused");
  const currency = judged.price && mixedCurrency(sample.columns);
  const notes = [
    ...(currency ? [`${quoted(currency.name)} holds several currencies, and prices are not converted. Use one.`] : []),
    ...judged.verdicts.flatMap(({ column, reason }) =>
      reason === UNREADABLE ? [`The column "${column.name}" is left out until it is put right: ${column.fault}`] : [],
    ),
    ...(catalogues.length > 0 ? unreadWritingNotes(spare) : []),
    ...sourceNotes,
    ...new Set(reviews.flatMap((layout) => layout.notes)),
    ...leftOutNotes([
      ...unused.map(({ file }) => ({ file, reason: "neither reviews nor these items" })),
      ...pile.passedOver,
      ...passedOver,
    ]),
    ...(reviews.length === 0 && !pile.segments ? [NO_REVIEWS] : []),
  ];

  const otherUse = (column: ColumnProfile) =>
    isKey(column)
      ? "It names the items."
      : [...inScope, ...closest.columns].includes(column)
        ? "The scope or a factor uses it."
        : undefined;
  const draft = {
    definition,
    guesses,
    notes,
    tables: tables.map((table) => describeFound(table, roleOf(table))),
    items: describeTable(sample, roles, { verdicts: judged.verdicts, otherUse }),
    reviews: reviews.length > 0 ? describeReviews(reviews[0]) : undefined,
  };
  return { yaml: renderYaml(draft), ...draft };
}
