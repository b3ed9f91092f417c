import { resolve } from "node:path";
import { listOf } from "../../../lib/core/list-of.ts";
import { sum } from "../../../lib/core/sums.ts";
import type { LocalMarket } from "../../../lib/markets/indexing/local.ts";
import type { ReviewEntry } from "../../../lib/markets/market-file/definition.ts";
import { columnsOf, entriesOf, writingColumns } from "../../../lib/markets/market-file/files.ts";
import { fileSource, htmlToText, readTable } from "../../../lib/markets/tables/index.ts";
import type { MinedMarket } from "./mined-market.ts";
import type { Point } from "./plots.ts";
import type { Result, Subject } from "./search-experiments.ts";
import { draw } from "./statistics.ts";

const STEP = 25;

/** The L1 distance between the shares of segments in two lists of reviews. */
function shareDistance(first: string[], second: string[]): number {
  const gaps = new Map<string, number>();
  for (const segment of first) gaps.set(segment, (gaps.get(segment) ?? 0) + 1 / first.length);
  for (const segment of second) gaps.set(segment, (gaps.get(segment) ?? 0) - 1 / second.length);
  return sum([...gaps.values()].map(Math.abs));
}

/** The paper's step distance, beside the same for noise, and beside a measure that noise does not pass. */
export function convergence({ mined }: Subject): Result[] {
  const entries = mined.input.tally?.toJSON().entries ?? [];
  const all = entries.flatMap(([reviews, , ...mentions]) => new Array<string>(reviews).fill(mentions.join()));
  const reviews = draw(all, all.length);
  const noise = reviews.map((_, at) => String(at));
  const points: Point[] = [];
  for (let x = 2 * STEP; x <= reviews.length; x *= 2) {
    const step = (list: string[]) => shareDistance(list.slice(0, x - STEP), list.slice(0, x));
    points.push(
      { series: `adding ${STEP} reviews`, x, y: step(reviews) },
      { series: "the same for pure noise", x, y: step(noise) },
      { series: "between two halves", x, y: shareDistance(reviews.slice(0, x / 2), reviews.slice(x / 2, x)) },
    );
  }
  const title = "How far the segments' shares move";
  return [{ chart: { name: "convergence", title, x: "reviews", y: "L1 distance", logX: true }, points }];
}

/** The patterns of the paper's §5.2. */
const COMPARISON =
  /\b(?:than|vs|versus|unlike|in contrast to|compared?|beats?|exceeds?|outperforms?|prefer|same as|similar to|superior to)\b/i;
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Nobody writes out a product's whole title, so a model number such as D5100 stands for it. */
function shortName(name: string): string[] {
  const words = wordsOf(name.split(/ - |[([|]/)[0]);
  const model = words.find((word) => /^[a-z]+\d/.test(word) && word.length > 2);
  return model ? [model] : words;
}

export interface Comparisons {
  reviews: number;
  /** Reviews that name another item, and those that do so in a sentence that compares. */
  naming: number;
  comparing: number;
  /** Pairs of distinct names, and those that some review compares. */
  pairs: number;
  pairsCompared: number;
}

/** It errs on the generous side: any sentence with "than" and a name counts, and so does a name such as "Cozy home". */
export async function comparisons(
  { definition, folder }: LocalMarket,
  { plan }: MinedMarket,
): Promise<Comparisons | undefined> {
  if (!definition.reviews) return undefined;
  const [entry] = entriesOf<ReviewEntry>(definition.reviews);
  const columns = columnsOf(entry, definition.reviews);
  const [[item], [text]] = [listOf(columns.item), writingColumns(columns)];
  if (!item || !text) return undefined;
  const nameById = new Map(plan.ids.map((id, row) => [id, shortName(plan.names?.[row] || id).join(" ")]));
  const names = new Set([...nameById.values()].filter(Boolean));
  const firstWords = new Set([...names].map((name) => name.split(" ")[0]));
  const longest = [...names].reduce((most, name) => Math.max(most, name.split(" ").length), 0);

  function* namesIn(sentence: string): Generator<string> {
    const words = wordsOf(sentence);
    for (const [start, word] of words.entries()) {
      if (!firstWords.has(word)) continue;
      for (let end = start + 1; end <= Math.min(words.length, start + longest); end++) {
        const phrase = words.slice(start, end).join(" ");
        if (names.has(phrase)) yield phrase;
      }
    }
  }

  const table = await readTable(fileSource(resolve(folder, entry.file)), { columns: [item, text] });
  const [itemAt, textAt] = [table.indexOf(item), table.indexOf(text)];
  const counts = { reviews: 0, naming: 0, comparing: 0 };
  const seen = new Set<string>();
  const compared = new Set<string>();
  for await (const rows of table.batches()) {
    for (const { cells } of rows) {
      const own = nameById.get(cells[itemAt]);
      if (!own || seen.has(cells[textAt])) continue;
      seen.add(cells[textAt]);
      const found = htmlToText(cells[textAt])
        .split(/[.!?\n]+/)
        .flatMap((sentence) => [...namesIn(sentence)].map((name) => ({ name, compares: COMPARISON.test(sentence) })))
        .filter(({ name }) => name !== own);
      counts.reviews++;
      if (found.length > 0) counts.naming++;
      if (found.some(({ compares }) => compares)) counts.comparing++;
      for (const { name, compares } of found) if (compares) compared.add([own, name].sort().join("|"));
    }
  }
  return { ...counts, pairs: (names.size * (names.size - 1)) / 2, pairsCompared: compared.size };
}
