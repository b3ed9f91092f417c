import { InputError } from "../../core/errors.ts";
import { listOf } from "../../core/list-of.ts";
import { listed, quoted } from "../../core/wording.ts";
import type { Market } from "../engine/index.ts";
import { firstPartOf, looseId } from "../indexing/read-items/item-ids.ts";
import { columnsFromReviews } from "../indexing/read-items/items.ts";
import { asOfDay, holdsReviews, namedColumns, type ReviewColumns } from "../indexing/read-reviews/review-tables.ts";
import { MAX_FEATURES } from "../limits.ts";
import type { MarketDefinition, ReviewEntry } from "../market-file/definition.ts";
import { entriesOf, writingColumns } from "../market-file/files.ts";
import { PARENT, type Table, type TableSource } from "../tables/index.ts";
import { joinFit } from "./catalogue.ts";
import { chooseDomain, withOpinions } from "./opinions.ts";
import { entryOf, openTables, type Sample, sampleLayouts } from "./pile.ts";
import { shareOf } from "./profile.ts";
import { hasWriting, REVIEW_KEYS, type ReviewLayout, readReviews } from "./review-columns.ts";
import { entryKeys, textsIn, withoutEdition } from "./review-files.ts";
import { type Settings, unanswered } from "./roles/questions.ts";
import { withEncoding } from "./settings.ts";

const onlyColumns = (columns: ReviewColumns): ReviewColumns =>
  Object.fromEntries(REVIEW_KEYS.flatMap((key) => (columns[key] ? [[key, columns[key]]] : [])));

const hasAll = (table: Table, columns: ReviewColumns): boolean =>
  Object.values(onlyColumns({ ...columns, asOf: undefined })).every((names) =>
    listOf(names as string).some((name) => table.find(name) !== undefined),
  ) && holdsReviews(table, columns);

/** The id of each item, by whatever a review may call it. */
function knownItems({ items }: Market): Map<string, string> {
  const known = new Map<string, string>();
  for (let row = 0; row < items.count; row++) {
    const id = items.id(row);
    for (const text of [withoutEdition(id), id, firstPartOf(id), items.name(row), items.url(row)])
      if (text) known.set(looseId(text), id);
  }
  return known;
}

/** A column that holds the market's items settles which is the item's. Otherwise it is found as in a first draft. */
function readAdded(sample: Sample, known: ReadonlyMap<string, string>, set: Settings, itemId?: string): ReviewLayout {
  const fits = sample.columns.map((column) => {
    const share = column.nameless ? 0 : shareOf(column.cells, (cell) => known.has(looseId(cell)));
    return { column, fit: share && share + joinFit(column) };
  });
  const [{ column, fit }] = fits.sort((a, b) => b.fit - a.fit);
  const layout = readReviews(sample, { set, byName: true, item: itemId ? [] : fit > 0.3 ? [column] : undefined });
  if (hasWriting(layout) && layout.questions.length > 0) throw unanswered(layout.questions);
  return layout;
}

/** A file with no column of items is of the item that it is named after. A new name may be a rival's or only next month's. */
function itemOfFile(table: Table, { items }: Market, known: ReadonlyMap<string, string>): string {
  const names = [table.name, withoutEdition(table.name), table.name.replace(/[ _-]20\d\d$/, "")];
  const named = names.map((name) => known.get(looseId(name))).find(Boolean);
  const isNameless = /^(?:\d|reviews?|new|more|next|export|data|dataset|added|latest|[ _-])+$/i.test(names[1]);
  if (named || (isNameless && items.count === 1)) return named ?? items.id(0);
  const start = (id: string) => looseId(id).split(/[ _-]/)[0];
  const ids = [...new Set(known.values())].sort(
    (a, b) => Number(start(b) === start(table.name)) - Number(start(a) === start(table.name)),
  );
  const choices = listed(ids.slice(0, 5).map((id) => quoted(id)));
  const reason = `which item are these reviews of? No column says, and nor does the file's name. The market's items include ${choices}.`;
  throw new InputError(`${reason} Name it, or a new one, with --item.`, { file: table.file });
}

/** A catalogue's first reviews bring the opinions that they speak of. */
async function withFirstOpinions(
  definition: MarketDefinition,
  layouts: readonly ReviewLayout[],
): Promise<MarketDefinition> {
  const texts = layouts.flatMap(textsIn).filter(Boolean);
  const domain = definition.domain ?? (await chooseDomain(texts, []))?.domain;
  const own = Object.entries(definition.features).map(([name, feature]) => ({ name, definition: feature, reason: "" }));
  const all = (await withOpinions(own, domain, texts)).slice(0, MAX_FEATURES);
  const features = Object.fromEntries(all.map((feature) => [feature.name, feature.definition]));
  return { ...definition, ...(domain && { domain }), features };
}

/**
 * The market's definition with these files after its other reviews. A file is read as an earlier one was if it has the
 * same columns, and otherwise as `init` would read it. With `itemId`, all its reviews are of that item. An earlier file's day
 * of scraping is not theirs, so "3 days ago" is counted back from `today` unless `set` gives another.
 */
export async function withAddedReviews(
  market: Market,
  sources: readonly TableSource[],
  itemId?: string,
  set: Settings = {},
  today?: string,
): Promise<MarketDefinition> {
  const { definition } = market;
  const section = definition.reviews;
  const earlier = entriesOf(section);
  const known = section ? [section, ...earlier.filter((entry) => writingColumns(entry).length > 0)] : [];
  const usable = (columns: ReviewColumns) => (itemId ? { ...columns, item: undefined } : columns);
  // A nested list has its holder's address, which may be part of an item's id, only when it is asked for.
  const nested = known.filter(({ item }) => listOf(item).length > 1 && listOf(item)[0].startsWith(PARENT));
  const { tables } = await openTables(
    sources.map((source) => withEncoding(source, set)),
    nested.flatMap(namedColumns),
  );
  const layoutOf = new Map(tables.map((table) => [table, known.find((columns) => hasAll(table, usable(columns)))]));

  const strange = tables.filter((table) => !layoutOf.get(table));
  const ids = knownItems(market);
  const layouts = (await sampleLayouts(strange))
    .map((sample) => readAdded(sample, ids, set, itemId))
    .filter(hasWriting);

  const added = tables.flatMap((table): ReviewEntry[] => {
    const drafted = layouts.find((layout) => layout.tables.includes(table));
    const partly = section && holdsReviews(table, usable(section)) ? section : undefined;
    const columns = layoutOf.get(table) ?? (drafted ? entryKeys(drafted, columnsFromReviews(definition)) : partly);
    if (!columns) return [];
    const own = usable(onlyColumns(columns));
    const item = own.item ? undefined : (itemId ?? itemOfFile(table, market, ids));
    return [
      {
        ...entryOf(table),
        ...(item && { itemId: item }),
        ...(columns !== section && { ...onlyColumns(own), ...("columns" in columns && { columns: columns.columns }) }),
        ...(columns !== section && "outOf" in columns && { outOf: columns.outOf }),
        ...(asOfDay(columns) && { asOf: set["reviews.asOf"] ?? today }),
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
