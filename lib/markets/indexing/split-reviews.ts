import { NO_ITEM } from "../engine/tally.ts";
import type { TableSource } from "../tables/index.ts";
import type { Findings } from "./findings.ts";
import type { Items } from "./items.ts";
import { Ledger, type LedgerArrays } from "./ledger.ts";
import { PART_CHARACTERS, PART_REVIEWS } from "./limits.ts";
import { type Part, packPart } from "./parts.ts";
import { ReviewRows } from "./review-rows.ts";
import type { PrepareOptions } from "./types.ts";
import { findVariants } from "./variants.ts";

export interface SplitReviews {
  file: string;
  rowsRead: number;
  parts: number;
  ledger: LedgerArrays;
  reviewCounts: Uint32Array;
  variants: number[][];
}

const emptyPart = (number: number, first: number): Part => ({
  number,
  first,
  rows: [],
  items: [],
  titles: [],
  texts: [],
});

/** Reads the reviews once, drops duplicates and saves the rest in parts. Only one part's text is held at a time. */
export async function splitReviews(
  source: TableSource,
  items: Items,
  findings: Findings,
  { savePart, partReviews = PART_REVIEWS }: Pick<PrepareOptions, "savePart" | "partReviews">,
): Promise<SplitReviews> {
  const file = source.name;
  const rows = new ReviewRows(source, items, findings);
  const ledger = new Ledger(items.ids);
  const reviewCounts = new Uint32Array(items.ids.length);
  let part = emptyPart(0, 0);
  let characters = 0;

  async function save(): Promise<void> {
    await savePart(part.number, packPart(part));
    part = emptyPart(part.number + 1, part.first + part.rows.length);
    characters = 0;
  }

  for await (const batch of rows.batches()) {
    for (const review of batch) {
      const { row, item, title, text } = review;
      const entry = ledger.enter(review, item);
      if (entry.kind !== "new") findings.note(`${entry.kind}-reviews`, { file, row, text });
      if (entry.kind === "duplicate") continue;
      if (item === NO_ITEM) findings.note("reviews-without-item", { file, row, text: review.itemAsWritten });
      else reviewCounts[item]++;
      part.rows.push(row);
      part.items.push(item);
      part.titles.push(title);
      part.texts.push(text);
      characters += title.length + text.length;
      if (part.rows.length >= partReviews || characters >= PART_CHARACTERS) await save();
    }
  }
  if (part.rows.length > 0) await save();

  return {
    file,
    rowsRead: rows.rowsRead,
    parts: part.number,
    ledger: ledger.finish(),
    reviewCounts,
    variants: findVariants([...ledger.shared.values()], reviewCounts),
  };
}
