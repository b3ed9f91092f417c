/* Items that share a name, and items that go by several. */

import { distance } from "fastest-levenshtein";
import { unaccented } from "../../core/words.ts";
import { ABSENT, FingerprintMap, fingerprint } from "../indexing/fingerprint.ts";
import { looseId } from "../indexing/read-items/item-ids.ts";
import { detach, isMissing } from "../tables/index.ts";
import { wordsOf } from "./headings.ts";
import { SAMPLE_ROWS } from "./limits.ts";
import type { Sample } from "./pile.ts";
import { byPosition, type Column, playing } from "./roles/roles.ts";

/** Every pair of names is compared, so only the commonest are. */
const MOST_SPELLINGS = 1000;

/** The rows of each key that repeats. A sample would miss most, so this reads the whole table. */
async function repeatedRows({ table }: Sample, key: Column): Promise<string[][][]> {
  const seen = new FingerprintMap();
  const groups = new Map<string, string[][]>();
  let kept = 0;
  for await (const rows of table.batches()) {
    for (const cell of rows.flatMap(({ cells }) => cells[key.at] || [])) {
      if (seen.get(fingerprint(cell)) === ABSENT) seen.set(fingerprint(cell), 0);
      else if (groups.size < SAMPLE_ROWS) groups.set(detach(cell), []);
    }
  }
  for await (const rows of groups.size > 0 ? table.batches() : []) {
    for (const { cells } of rows) {
      const group = groups.get(cells[key.at]);
      if (group && (kept++ < 4 * SAMPLE_ROWS || group.length < 20))
        group.push(cells.map((cell) => detach(cell.slice(0, 300))));
    }
  }
  return [...groups.values()];
}

/** A row that only lacks a cell is no sign of another item, though it becomes one once the cell is part of the id. */
function splitBy(groups: string[][][], trait: Column[], isInId = false): string[][][] {
  // A search adds its own query to each link.
  const read = (cell: string) => (isMissing(cell) ? "" : cell.replace(/(?<=^http.*)(?:[?#]|\/ref=).*/, ""));
  return groups.flatMap((group) => {
    const parts = new Map<string, string[][]>();
    for (const cells of group) {
      const value = trait.map(({ at }) => read(cells[at])).join("");
      if (!parts.get(value)?.push(cells)) parts.set(value, [cells]);
    }
    return isInId || parts.size - Number(parts.has("")) > 1 ? [...parts.values()] : [group];
  });
}

/** The item's id: its key, with what it takes to keep namesakes apart. Even then, an item may have several rows. */
export async function settleId(
  sample: Sample,
  key: Column,
  isReviewed: boolean,
): Promise<{ id: Column[]; repeats: boolean }> {
  let groups = await repeatedRows(sample, key);
  const usable = sample.columns.filter((column) => column !== key && column.filled > column.cells.length / 2);
  const each = (...roles: Column["role"][]) => playing(usable, ...roles).map((column) => [column]);
  // Only what stays the same from month to month will do, and not a price or a rank.
  const where = [...each("address", "town"), playing(usable, "lat", "lon").sort(byPosition), ...each("url")].filter(
    ({ length }) => length > 0,
  );
  // One address or link is one item, but one model may come with many engines. Reviews could not tell those apart.
  const lasting = [...where, ...each("brand", "owner"), ...(isReviewed || where.length > 0 ? [] : each("feature"))];
  // Two exports may each number their items from 1. Otherwise an id is taken at its word.
  const renumbered = each("name").filter((name) => key.numbers && splitBy(groups, name).length > 1.5 * groups.length);
  const id = [key];
  for (;;) {
    const splits = (key.role === "id" ? renumbered : lasting).map((trait) => ({
      trait,
      parts: splitBy(groups, trait).length,
    }));
    const [finest] = splits.sort((a, b) => b.parts - a.parts);
    if (!finest || finest.parts === groups.length) break;
    id.push(...finest.trait);
    groups = splitBy(groups, finest.trait, true);
  }
  return { id, repeats: groups.length >= SAMPLE_ROWS || groups.some(({ length }) => length > 1) };
}

/** A word may be cut short or mistyped, but a number or a letter is exact: "Terminal 2" is not "Terminal 3". */
function isSameWord(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (short.length < 3 || /\d/.test(a + b)) return a === b;
  return long.startsWith(short) || (short.length > 5 && distance(a, b) === 1);
}

/** Names that seem to be spellings of one item, under the commonest. A word that many names have may be left out. */
export function findSpellings({ counts }: Column): Record<string, string[]> {
  const distinct = new Map(counts.slice(0, MOST_SPELLINGS).map(([name]) => [looseId(name), name]));
  const names = [...distinct.values()].map((name) => ({
    name,
    words: wordsOf(unaccented(name)),
    others: [] as string[],
  }));
  const isCommon = (word: string) =>
    /^\D{3}/.test(word) && names.filter(({ words }) => words.includes(word)).length > Math.max(2, names.length / 3);
  const common = new Set([...new Set(names.flatMap(({ words }) => words))].filter(isCommon));
  const lacking = (words: string[], from: string[]) =>
    words.filter((word) => !from.some((other) => isSameWord(word, other)));
  const isAlike = (a: string[], b: string[]) => {
    const extra = lacking(a, b);
    if (!extra.every((word) => common.has(word))) return false;
    // Where each has a word that the other lacks, they differ.
    const missing = lacking(b, a);
    return extra.length < a.length && missing.every((word) => common.has(word)) && extra.length * missing.length === 0;
  };
  const leaders: typeof names = [];
  for (const one of names) {
    if (!leaders.find(({ words }) => isAlike(words, one.words))?.others.push(one.name)) leaders.push(one);
  }
  return Object.fromEntries(leaders.flatMap(({ name, others }) => (others.length > 0 ? [[name, others]] : [])));
}
