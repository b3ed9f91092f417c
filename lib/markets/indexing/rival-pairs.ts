import { InputError, LimitError } from "../../core/errors.ts";
import { counted, quoted } from "../../core/wording.ts";
import { NO_ITEM } from "../engine/tally.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import { readTable, type TableSource } from "../tables/index.ts";
import { MAX_RIVAL_PAIRS } from "./limits.ts";
import { CUSTOMER, NO_REVIEWER, type PerReview } from "./read-reviews/distinct-reviews.ts";
import { looseText } from "./wording.ts";

/* Outside signs that two items compete: a file that says so, or a reviewer who tried both. */

export interface KnownRivals {
  /** An item's position, then its rival's, and so on. */
  pairs: number[];
  /** Rows that name an item that the market lacks. */
  unknown: number;
}

export async function readKnownRivals(
  source: TableSource,
  { item, rival }: NonNullable<MarketDefinition["rivals"]>,
  { ids, names = [] }: { ids: readonly string[]; names?: readonly string[] },
): Promise<KnownRivals & { file: string; rows: number }> {
  const table = await readTable(source, { columns: [item, rival].filter((column) => column !== undefined) });
  const { file } = table;
  if (table.columns.length < 2) throw new InputError("known rivals need two columns: an item, and its rival", { file });
  const columns = [item, rival].map((column, at) => (column === undefined ? at : table.indexOf(column)));
  const positions = new Map<string, number>();
  for (const [at, name] of names.entries())
    positions.set(looseText(name), positions.has(looseText(name)) ? NO_ITEM : at);
  for (const [at, id] of ids.entries()) positions.set(looseText(id), at);
  for (const [at, id] of ids.entries()) positions.set(id, at);
  positions.delete("");

  const known = { file, rows: 0, unknown: 0, pairs: [] as number[] };
  let example = "";
  for await (const batch of table.batches()) {
    for (const { cells, number } of batch) {
      if (++known.rows > MAX_RIVAL_PAIRS) {
        throw new LimitError(`there are more than ${counted(MAX_RIVAL_PAIRS, "pair")}, the limit`, {
          file,
          row: number,
        });
      }
      const pair = columns.map((at) => positions.get(cells[at]) ?? positions.get(looseText(cells[at])) ?? NO_ITEM);
      if (!pair.includes(NO_ITEM)) known.pairs.push(...pair);
      else if (known.unknown++ === 0) example = ` The first has ${quoted(cells[columns[pair.indexOf(NO_ITEM)]])}.`;
    }
  }
  if (known.pairs.length > 0) return known;
  throw new InputError(
    `no row names two of the market's items.${example} Check \`rivals.item\` and \`rivals.rival\`.`,
    { file },
  );
}

const MOST_REVIEWERS = 2000;
/** "A Google user" and "Amazon Customer" are no one person. */
const MOST_ITEMS_OF_A_PERSON = 20;
/** The pairs' own reviews are set aside for the check, which must leave most of the others. */
const MOST_SET_ASIDE = 0.25;

/** For a sample of the people who reviewed several items, those items. `reviews` has 1 for each that they wrote. */
export function sharedReviewers({ items, flags, reviewers }: PerReview): { people: number[][]; reviews: Uint8Array } {
  const counts = (review: number) =>
    reviewers[review] !== NO_REVIEWER && items[review] !== NO_ITEM && (flags[review] & CUSTOMER) !== 0;
  // Hashes in rising order are people in a random order, which is the same however the file is sorted.
  const sorted = reviewers.filter((_, review) => counts(review)).sort();
  const itemsOf = new Map<number, Set<number>>();
  for (let start = 0, end = 0, setAside = 0; start < sorted.length && itemsOf.size < MOST_REVIEWERS; start = end) {
    while (sorted[end] === sorted[start]) end++;
    if (end - start < 2 || end - start > MOST_ITEMS_OF_A_PERSON) continue;
    setAside += end - start;
    if (setAside > MOST_SET_ASIDE * items.length) break;
    itemsOf.set(sorted[start], new Set());
  }
  const reviews = new Uint8Array(items.length);
  for (let review = 0; review < items.length && itemsOf.size > 0; review++) {
    const own = itemsOf.get(reviewers[review]);
    if (own) reviews[review] = 1;
    if (own && counts(review)) own.add(items[review]);
  }
  return { people: Array.from(itemsOf.values(), (own) => [...own]).filter(({ length }) => length > 1), reviews };
}
