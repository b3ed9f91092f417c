import { entriesOf, namedFiles } from "../market-file/files.ts";
import { READER_ID } from "../reviews/encoding/packed-clauses.ts";
import { type ReviewSpec, resolveSpec, withMarketValues } from "../reviews/index.ts";
import type { TableSource } from "../tables/index.ts";
import { type Checkpoint, minesAlike, openCheckpoint, packCheckpoint } from "./checkpoint.ts";
import { Findings } from "./findings.ts";
import { MAX_EXAMPLE_LENGTH } from "./limits.ts";
import { packSetup } from "./mine/parts.ts";
import { packPlan } from "./plan.ts";
import type { Items } from "./read-items/items.ts";
import { groupByProduct } from "./read-items/product-names.ts";
import { readMarket } from "./read-market.ts";
import type { SplitReviews } from "./read-reviews/split-reviews.ts";
import { joinGroups } from "./read-reviews/variants.ts";
import { readKnownRivals } from "./rival-pairs.ts";
import { readSegments } from "./segments-file.ts";
import type { MarketFile, OpenEntry, PreparedMarket, PrepareOptions } from "./types.ts";
import { shorten } from "./wording.ts";

/** The share of this stage that reading takes. The rest is packing. */
const READING = 0.95;

/** Opens the files that are to be read, and reports progress by the furthest byte read of each. */
async function openFiles({ definition, open, onProgress }: PrepareOptions, earlier?: Checkpoint): Promise<OpenEntry> {
  const unread = definition.reviews && {
    ...definition.reviews,
    file: entriesOf(definition.reviews).slice(earlier?.entries),
  };
  const names = namedFiles({ ...definition, reviews: unread });
  const files = new Map(await Promise.all(names.map(async (name) => [name, await open(name)] as const)));
  const total = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  const furthest = new Map<string, number>();
  let done = 0;

  async function* read(name: string): AsyncIterable<Uint8Array> {
    let position = 0;
    for await (const chunk of (files.get(name) as MarketFile).open()) {
      position += chunk.length;
      const gain = position - (furthest.get(name) ?? 0);
      if (gain > 0) {
        done += gain;
        furthest.set(name, position);
        onProgress?.(READING * Math.min(1, done / total));
      }
      yield chunk;
    }
  }
  // The tables of one zip share its function, and so it is opened once.
  const readers = new Map(names.map((name) => [name, () => read(name)]));
  return ({ file, member, sheet, decimal, encoding }) => ({
    name: file,
    member,
    sheet,
    decimal,
    encoding,
    open: readers.get(file) as TableSource["open"],
  });
}

function specFor({ definition, cells, ids, names }: Items): ReviewSpec {
  const present = new Map<string, string[]>();
  for (const [name, column] of cells) if (column.type === "categorical") present.set(name, column.values.toSorted());
  const kept = Object.entries(definition.features).filter(([name, { type }]) => type === "opinion" || cells.has(name));
  return withMarketValues(resolveSpec({ ...definition, features: Object.fromEntries(kept) }), present, names ?? ids);
}

function variantsOf({ definition, ids, names }: Items, reviews?: SplitReviews): number[][] {
  const byName = definition.items?.variantsByName ? groupByProduct(names ?? ids) : [];
  return [...(reviews?.variants ?? []), ...byName];
}

function noteItems(
  { ids, names }: Items,
  variants: number[][],
  reviews: SplitReviews | undefined,
  findings: Findings,
): void {
  const label = (item: number) => names?.[item] || ids[item];
  for (const [item, count] of reviews?.counts.entries() ?? []) {
    if (count === 0) findings.note("items-without-reviews", { text: label(item) });
  }
  for (const group of joinGroups(variants)) {
    const pair = group.slice(0, 2).map((item) => shorten(label(item), MAX_EXAMPLE_LENGTH / 2 - 2));
    findings.add("variants", group.length, [{ text: pair.join(" = ") }]);
  }
}

/** The first stage, and the only one that reads the user's files. */
export async function prepareMarket(options: PrepareOptions): Promise<PreparedMarket> {
  const { definition, onProgress } = options;
  const earlier = options.earlier && openCheckpoint(options.earlier);
  const open = await openFiles(options, earlier);
  const findings = new Findings();
  const segments = definition.segments && (await readSegments(open(definition.segments), definition, findings));
  const { items, reviews, files } = await readMarket(options, open, findings, earlier);
  if (segments) files.push({ role: "segments", file: segments.file, rows: segments.rowsRead });

  const setup = { spec: specFor(items), reader: READER_ID, files: reviews?.files ?? [] };
  if (earlier && (reviews?.isStale || !minesAlike(earlier, setup))) {
    return prepareMarket({
      ...options,
      earlier: undefined,
      onProgress: (part) => onProgress?.(Math.max(READING, part)),
    });
  }
  const rivals = definition.rivals && (await readKnownRivals(open(definition.rivals), definition.rivals, items));
  if (rivals) files.push({ role: "rivals", file: rivals.file, rows: rivals.rows });
  const variants = variantsOf(items, reviews);
  noteItems(items, variants, reviews, findings);
  const plan = packPlan({
    definition: items.definition,
    spec: setup.spec,
    files,
    findings: findings.toJSON(),
    ids: items.ids,
    names: items.names,
    urls: items.urls,
    about: items.about,
    cells: [...items.cells],
    columns: [...items.columns],
    variants,
    rivals,
    segmentRows: segments?.rows ?? [],
    reviews: reviews && {
      parts: reviews.stored.parts,
      perReview: reviews.perReview,
      details: reviews.details,
      counts: reviews.counts,
      ratingScale: reviews.ratingScale,
      datesInDoubt: reviews.datesInDoubt,
    },
  });
  const checkpoint = reviews && packCheckpoint({ ...reviews.progress, setup });
  onProgress?.(1);
  const parts = reviews?.stored.parts ?? 0;
  return { plan, minerSetup: packSetup(setup), parts, keptParts: earlier?.parts ?? 0, checkpoint };
}
