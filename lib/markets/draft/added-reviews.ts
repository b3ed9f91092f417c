import { InputError } from "../../core/errors.ts";
import { listOf } from "../../core/list-of.ts";
import type { Market } from "../engine/index.ts";
import { firstPartOf, looseId } from "../indexing/item-ids.ts";
import { columnsFromReviews } from "../indexing/items.ts";
import { holdsReviews, namedColumns, type ReviewColumns } from "../indexing/review-tables.ts";
import { MAX_FEATURES } from "../limits.ts";
import type { MarketDefinition, ReviewEntry } from "../market-file/definition.ts";
import { entriesOf, writingColumns } from "../market-file/files.ts";
import { PARENT, type Table, type TableSource } from "../tables/index.ts";
import type { Choice } from "./choice.ts";
import { findItemColumn } from "./item-column.ts";
import { headingFit, joinCandidates, joinedBy } from "./join.ts";
import { chooseDomain, withOpinions } from "./opinions.ts";
import { entryOf, openTables, sortTables } from "./pile.ts";
import { best, type ColumnProfile, shareOf } from "./profile.ts";
import { entryKeys, type ReviewLayout, readLayout, textsOf, withoutEdition } from "./review-files.ts";
import type { Sample } from "./sample.ts";

const COLUMN_KEYS = ["item", "text", "liked", "disliked", "id", "date", "title", "rating", "reviewer"] as const;

const onlyColumns = (columns: ReviewColumns): ReviewColumns =>
  Object.fromEntries(COLUMN_KEYS.flatMap((key) => (columns[key] ? [[key, columns[key]]] : [])));

const hasAll = (table: Table, columns: ReviewColumns): boolean =>
  Object.values(onlyColumns(columns)).every((names) =>
    listOf(names as string).some((name) => table.find(name) !== undefined),
  ) && holdsReviews(table, columns);

/** The id of each item, by whatever a review may call it. */
function knownItems({ items }: Market): Map<string, string> {
  const known = new Map<string, string>();
  for (let row = 0; row < items.count; row++) {
    const id = items.id(row);
    for (const text of [id, firstPartOf(id), items.name(row), items.url(row)]) if (text) known.set(looseId(text), id);
  }
  return known;
}

function findItems(sample: Sample, market: Market): Choice | undefined {
  const known = knownItems(market);
  const share = ({ cells }: ColumnProfile) => shareOf(cells, (cell) => known.has(looseId(cell)));
  const column = best(joinCandidates(sample), (one) => share(one) > 0 && share(one) + headingFit(one));
  if (column) return joinedBy(column, share(column));
  const found = findItemColumn(sample, true);
  return found?.isSure ? found.item : undefined;
}

/** A file with no column of items is of the item that it is named after, or of the market's only one. */
function itemOfFile(table: Table, market: Market): string {
  const { items } = market;
  const names = [table.name, withoutEdition(table.name), table.name.replace(/[ _-]20\d\d$/, "")].map(looseId);
  const ids = Array.from({ length: items.count }, (_, row) => items.id(row));
  const known = knownItems(market);
  const named = names
    .map((name) => known.get(name) ?? ids.find((id) => looseId(withoutEdition(id)) === name))
    .find(Boolean);
  if (named) return named;
  // In a market of one item, a new name may be a new rival's or only next month's, and a guess could mix them up.
  const isNameless = /^(?:\d|reviews?|new|more|next|export|data|dataset|added|latest|[ _-])+$/i.test(
    withoutEdition(table.name),
  );
  if (isNameless && items.count === 1) return items.id(0);
  if (!isNameless && !market.definition.items?.file) return table.name;
  const reason = "no column says which item these reviews are of, and nor does the file's name. Name it with --item.";
  throw new InputError(reason, { file: table.file });
}

/** A catalogue's first reviews bring the opinions that they speak of. */
async function withFirstOpinions(
  definition: MarketDefinition,
  layouts: readonly ReviewLayout[],
): Promise<MarketDefinition> {
  const texts = textsOf(layouts);
  const domain = definition.domain ?? (await chooseDomain(texts, []))?.domain;
  const own = Object.entries(definition.features).map(([name, feature]) => ({ name, definition: feature, reason: "" }));
  const all = (await withOpinions(own, domain, texts)).slice(0, MAX_FEATURES);
  const features = Object.fromEntries(all.map((feature) => [feature.name, feature.definition]));
  return { ...definition, ...(domain && { domain }), features };
}

/**
 * The market's definition with these files after its other reviews. A file is read as an earlier one was if it has the
 * same columns, and otherwise as `init` would read it. With `itemId`, all its reviews are of that item.
 */
export async function withAddedReviews(
  market: Market,
  sources: readonly TableSource[],
  itemId?: string,
): Promise<MarketDefinition> {
  const { definition } = market;
  const section = definition.reviews;
  const earlier = entriesOf(section);
  const known = section ? [section, ...earlier.filter((entry) => writingColumns(entry).length > 0)] : [];
  const usable = (columns: ReviewColumns) => (itemId ? { ...columns, item: undefined } : columns);
  // A nested list has its holder's address, which may be part of an item's id, only when it is asked for.
  const nested = known.filter(({ item }) => listOf(item).length > 1 && listOf(item)[0].startsWith(PARENT));
  const { tables } = await openTables(sources, nested.flatMap(namedColumns));
  const layoutOf = new Map(tables.map((table) => [table, known.find((columns) => hasAll(table, usable(columns)))]));

  const strange = tables.filter((table) => !layoutOf.get(table) && table.top.length > 0);
  const samples = strange.length > 0 ? (await sortTables(strange)).reviews : [];
  const layouts = samples.map((sample) => readLayout(sample, itemId ? undefined : findItems(sample, market)));

  const added = tables.flatMap((table): ReviewEntry[] => {
    const drafted = layouts.find(({ sample }) => sample.tables.includes(table));
    const partly = section && holdsReviews(table, usable(section)) ? section : undefined;
    const columns = layoutOf.get(table) ?? (drafted ? entryKeys(drafted, columnsFromReviews(definition)) : partly);
    if (!columns) return [];
    const own = usable(onlyColumns(columns));
    const item = own.item ? undefined : (itemId ?? itemOfFile(table, market));
    return [
      {
        ...entryOf(table),
        ...(item && { itemId: item }),
        ...(columns !== section && { ...onlyColumns(own), ...("columns" in columns && { columns: columns.columns }) }),
      },
    ];
  });
  const unread = sources.find(({ name }) => !added.some(({ file }) => file === name));
  if (unread) {
    const like = section ? ` The market's are under ${writingColumns(section).join(", ")}.` : "";
    throw new InputError(`no column holds reviews.${like}`, { file: unread.name });
  }
  const columns = section ?? onlyColumns(added[0]);
  const reviews = { ...columns, file: [...[section?.file ?? []].flat(), ...added] };
  return { ...(section ? definition : await withFirstOpinions(definition, layouts)), reviews };
}
