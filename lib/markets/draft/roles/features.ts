/* What the scorer is told of a column: the words and meaning of its heading, and what its cells show. */

import type { LanguageModel } from "../../../core/language-model.ts";
import { dot } from "../../../core/vectors.ts";
import { parseRating } from "../../indexing/read-reviews/ratings.ts";
import { splitUnit, wordsOf } from "../headings.ts";
import { type ColumnProfile, knownNumbers, shareOf, spread } from "../profile.ts";

/** The words and letter triples of a heading are hashed to this many inputs. */
export const HASHED_INPUTS = 3072;
/** Rows whose writing is embedded, and values of a column of labels. */
const PROBED = { writing: 16, labels: 4 };
/** In a very wide table, a column is compared with this many on each side. */
const NEIGHBOURS = 40;

export type Embedder = Pick<LanguageModel, "embed">;

/** Directions in the model's space. Each of `kinds` is a kind of cell, such as a country or an owner's reply. */
export interface Concepts {
  kinds: Float32Array[];
  praise: Float32Array;
}

const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
const magnitude = (value = 0): number => Math.min(Math.log10(1 + Math.abs(value)), 12) / 3;

/** Pearson's, over the pairs of known numbers. It is 0 where there are too few. */
export function correlation(all: readonly number[][]): number {
  const pairs = all.filter((pair) => pair.every(Number.isFinite));
  const [x, y] = [0, 1].map((side) => mean(pairs.map((pair) => pair[side])));
  const [xx, xy, yy] = [0, 1, 2].map((power) => mean(pairs.map(([a, b]) => (a - x) ** (2 - power) * (b - y) ** power)));
  return pairs.length > 3 && xx * yy > 0 ? xy / Math.sqrt(xx * yy) : 0;
}

/** The heading's embedding, then its words and letter triples, which know what a language model doesn't: `lng`, `asin`. */
export async function headingFeatures(headings: readonly string[], model: Embedder): Promise<Float32Array[]> {
  const spoken = headings.map((heading) => wordsOf(heading).join(" "));
  return (await model.embed(spoken.map((text) => text || "?"))).map((embedding, at) => {
    const inputs = new Float32Array(embedding.length + HASHED_INPUTS);
    inputs.set(embedding.map((value) => 3 * value));
    const words = spoken[at].split(" ");
    const triples = [...`<${spoken[at]}>`.matchAll(/(?=(.{3}))/gu)].map(([, triple]) => triple);
    for (const terms of [triples, words.map((word) => `word ${word}`), [`last ${words.at(-1)}`, `all ${spoken[at]}`]]) {
      for (const term of terms) {
        const hash = [...term].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16_777_619) >>> 0, 1);
        inputs[embedding.length + ((hash >>> 8) % HASHED_INPUTS)] += 1 / Math.sqrt(terms.length);
      }
    }
    return inputs;
  });
}

/** Whether `column` has one value for each key. Undefined where too few keys repeat to tell. */
export function isFixedBy(keys: readonly string[], column: ColumnProfile): boolean | undefined {
  const last = new Map<string, string>();
  let [pairs, changes] = [0, 0];
  for (let row = 0; row < keys.length && (pairs < 30 || changes < pairs / 2); row++) {
    const cell = column.cells[row];
    if (!keys[row] || !cell) continue;
    const before = last.get(keys[row]);
    if (before !== undefined) pairs++;
    if ((before ?? cell) !== cell) changes++;
    last.set(keys[row], cell);
  }
  // A column that is "yes" nine times in ten seldom changes by chance either.
  const byChance = column.kind === "list" ? 1 : 1 - (column.counts[0]?.[1] ?? 0) / (column.filled || 1);
  if (changes > 0.1 * byChance * pairs) return false;
  return pairs >= 3 ? true : undefined;
}

const isWriting = ({ shapes, distinct }: ColumnProfile): boolean => shapes.sentence > 0.2 && distinct > 1;

/** For each column, the embeddings of a few cells' first sentences, by row. Columns of writing share their rows. */
async function embedCells(columns: readonly ColumnProfile[], model: Embedder): Promise<Map<number, Float32Array>[]> {
  const writing = columns.filter(isWriting);
  const fullness = (row: number) => writing.filter(({ cells }) => cells[row]).length + ((row * 0.618) % 1);
  const rows = [...columns[0].cells.keys()].sort((a, b) => fullness(b) - fullness(a));
  const embedded: Map<number, Float32Array>[] = [];
  for (const column of columns) {
    const { cells, shapes, kind } = column;
    const hasMeaning = shapes.words > 0.5 && shapes.code < 0.5 && !["url", "date", "number", "boolean"].includes(kind);
    const probed = rows
      .filter((row) => hasMeaning && cells[row])
      .slice(0, PROBED[isWriting(column) ? "writing" : "labels"]);
    const vectors = await model.embed(probed.map((row) => /^.{0,15}[^.!?。\n]{0,65}/su.exec(cells[row])?.[0] ?? ""));
    embedded.push(new Map(probed.map((row, at) => [row, vectors[at]])));
  }
  return embedded;
}

/** How much nearer two columns are in one row than across rows. It is high for a translation. */
function sameMeaning(ours: Map<number, Float32Array>, theirs: Map<number, Float32Array>): number {
  const pairs = [...ours].flatMap(([row, vector]) =>
    theirs.has(row) ? [[vector, theirs.get(row) as Float32Array]] : [],
  );
  return mean(pairs.map(([our, their], at) => dot(our, their) - dot(our, pairs[(at + 1) % pairs.length][1])));
}

function ownFeatures(column: ColumnProfile): number[] {
  const { cells, filled, counts, distinct, meanLength, kind, shapes } = column;
  const known = cells.filter(Boolean);
  const numbers = spread(knownNumbers(column), 200);
  const changes = shareOf(known, (cell, at) => cell !== known[at - 1]);
  return [
    ...Object.values(shapes),
    ...["empty", "boolean", "number", "category", "list"].map((one) => Number(kind === one)),
    ...[distinct, meanLength, numbers[numbers.length >> 1], numbers.at(-1)].map(magnitude),
    filled / cells.length,
    distinct / (filled || 1),
    Number(distinct === 1),
    (counts[0]?.[1] ?? 0) / (filled || 1),
    shareOf(counts, ([, count]) => count === 1),
    // Scrapers go item by item, so an item's column changes about as often as it has values.
    distinct > 1 && distinct < 0.8 * filled ? Math.min(1, (distinct - 1) / (changes * filled - distinct + 2)) : 0,
    Math.min(1, mean(spread(known, 100).map(({ length }) => Math.abs(length / meanLength - 1)))),
    shareOf(numbers, Number.isInteger),
    ...[0, 1, 5, 10, 31, 100].map((top) => shareOf(numbers, (number) => number <= top)),
    shareOf(numbers, (number) => number < 0),
    shareOf(numbers, (number) => number > 1990 && number < 2100),
    Number(numbers.at(-1) === 5 || numbers.at(-1) === 10),
    shareOf(known, (cell, at) => Number(cell) > Number(known[at - 1])),
  ];
}

/** One vector for each column of a table. */
export async function cellFeatures(
  columns: readonly ColumnProfile[],
  model: Embedder,
  concepts: Concepts,
): Promise<number[][]> {
  const embedded = await embedCells(columns, model);
  const likeness = embedded.map((vectors) =>
    concepts.kinds.map((kind) => 2 * mean([...vectors.values()].map((one) => dot(one, kind)))),
  );
  const polarities = new Map<number, number>();
  for (const [row, vector] of columns.filter(isWriting).flatMap(({ at }) => [...embedded[at]])) {
    polarities.set(row, (polarities.get(row) ?? 0) + dot(vector, concepts.praise));
  }
  const isScale = ({ shapes, distinct }: ColumnProfile) => shapes.rating > 0.9 && distinct > 2 && distinct <= 11;
  return columns.map((column) => {
    const { at, cells, distinct, meanLength } = column;
    const others = columns
      .slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS)
      .filter((one) => one !== column && one.distinct > 1);
    const related = distinct > 1 ? others : [];
    const fixes = related.filter((other) => isFixedBy(cells, other));
    const fixedBy = related.filter((other) => isFixedBy(other.cells, column));
    const twins = others
      .filter(isWriting)
      .map((other) => ({ other, nearness: sameMeaning(embedded[at], embedded[other.at]) }));
    const nearest = (test: (other: ColumnProfile) => boolean) =>
      Math.max(0, ...twins.map(({ other, nearness }) => (test(other) ? nearness : 0)));
    return [
      ...likeness[at],
      3 * mean([...embedded[at].values()].map((vector) => dot(vector, concepts.praise))),
      column.shapes.rating > 0.5
        ? correlation([...polarities].map(([row, polarity]) => [parseRating(cells[row]), polarity]))
        : 0,
      ...ownFeatures(column),
      ...[fixes, fixedBy, others.filter(isScale), others.filter(isWriting)].map(
        ({ length }) => Math.min(length, 4) / 4,
      ),
      Number(fixes.some((other) => fixedBy.includes(other))),
      Number(fixedBy.some((other) => !fixes.includes(other))),
      nearest((other) => other.at < at),
      nearest((other) => other.meanLength > 1.3 * meanLength),
      Number(others.every((other) => other.meanLength < meanLength || !isWriting(other))),
      Number(at === 0),
      Number(splitUnit(column.name).unit !== undefined),
    ];
  });
}
