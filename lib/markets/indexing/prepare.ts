import { listOf } from "../market-file/definition.ts";
import { type ReviewSpec, resolveSpec, withMarketValues } from "../reviews/index.ts";
import { groupByModel, type TableSource } from "../tables/index.ts";
import { Findings } from "./findings.ts";
import { type Items, readItems } from "./items.ts";
import { MAX_EXAMPLE_LENGTH } from "./limits.ts";
import { packSetup } from "./parts.ts";
import { packPlan } from "./plan.ts";
import type { MarketReport } from "./report.ts";
import { readSegments } from "./segments-file.ts";
import { type SplitReviews, splitReviews } from "./split-reviews.ts";
import type { PreparedMarket, PrepareOptions } from "./types.ts";
import { joinGroups } from "./variants.ts";
import { shorten } from "./wording.ts";

/** The share of this stage that reading takes. The rest is packing. */
const READING = 0.95;

/** Opens the market's files, and reports progress by the furthest byte read of each. */
async function openSources({ definition, open, onProgress }: PrepareOptions): Promise<(TableSource | undefined)[]> {
  const named = [definition.items, definition.segments, definition.reviews];
  const files = await Promise.all(named.map((table) => table && open(listOf(table.file)[0])));
  const total = files.reduce((sum, file) => sum + (file?.size ?? 0), 0);
  let done = 0;
  return files.map((file) => {
    if (!file) return undefined;
    let furthest = 0;
    return {
      name: file.name,
      async *open() {
        let read = 0;
        for await (const chunk of file.open()) {
          read += chunk.length;
          if (read > furthest) {
            done += read - furthest;
            furthest = read;
            onProgress?.(READING * Math.min(1, done / total));
          }
          yield chunk;
        }
      },
    };
  });
}

function specFor({ definition, cells }: Items): ReviewSpec {
  const present = new Map<string, string[]>();
  for (const [name, column] of cells) if (column.type === "categorical") present.set(name, column.values.toSorted());
  const kept = Object.entries(definition.features).filter(([name, { type }]) => type === "opinion" || cells.has(name));
  return withMarketValues(resolveSpec({ ...definition, features: Object.fromEntries(kept) }), present);
}

function variantsOf({ definition, ids, names }: Items, reviews?: SplitReviews): number[][] {
  const byName = definition.items?.variantsByName ? groupByModel(names ?? ids) : [];
  return [...(reviews?.variants ?? []), ...byName];
}

function noteItems(
  { ids, names }: Items,
  variants: number[][],
  reviews: SplitReviews | undefined,
  findings: Findings,
): void {
  const label = (item: number) => names?.[item] || ids[item];
  for (const [item, count] of reviews?.reviewCounts.entries() ?? []) {
    if (count === 0) findings.note("items-without-reviews", { text: label(item) });
  }
  for (const group of joinGroups(variants)) {
    const pair = group.slice(0, 2).map((item) => shorten(label(item), MAX_EXAMPLE_LENGTH / 2 - 2));
    findings.add("variants", group.length, [{ text: pair.join(" = ") }]);
  }
}

/** The first stage, and the only one that reads the user's files. */
export async function prepareMarket(options: PrepareOptions): Promise<PreparedMarket> {
  const [itemsSource, segmentsSource, reviewsSource] = await openSources(options);
  const findings = new Findings();
  const items = await readItems(itemsSource as TableSource, options.definition, findings);
  const segments = segmentsSource && (await readSegments(segmentsSource, options.definition, findings));
  const reviews = reviewsSource && (await splitReviews(reviewsSource, items, findings, options));
  const variants = variantsOf(items, reviews);
  noteItems(items, variants, reviews, findings);

  const files: MarketReport["files"] = [{ role: "items", file: items.file, rows: items.rowsRead }];
  if (reviews) files.push({ role: "reviews", file: reviews.file, rows: reviews.rowsRead });
  if (segments) files.push({ role: "segments", file: segments.file, rows: segments.rowsRead });

  const spec = specFor(items);
  const minerSetup = packSetup({ spec, files: reviews?.files ?? [] });
  const plan = packPlan({
    definition: items.definition,
    spec,
    files,
    findings: findings.toJSON(),
    ids: items.ids,
    names: items.names,
    urls: items.urls,
    about: items.about,
    cells: [...items.cells],
    columns: [...items.columns],
    variants,
    segmentRows: segments?.rows ?? [],
    reviews: reviews && {
      file: reviews.file,
      parts: reviews.parts,
      perReview: reviews.perReview,
      counts: reviews.reviewCounts,
      ratingScale: reviews.ratingScale,
      datesInDoubt: reviews.datesInDoubt,
    },
  });
  options.onProgress?.(1);
  return { plan, minerSetup, parts: reviews?.parts ?? 0 };
}
