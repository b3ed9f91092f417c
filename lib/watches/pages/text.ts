import { wordsIn } from "../../core/words.ts";

const UNTIDY = /[^\x20-\x7e]| {2}/;
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff\ue000-\uf8ff]|[^\P{Cc}\s]/gu;

/** No script piles this many marks on a letter, and putting a pile in order takes quadratic time. */
const PILED_MARKS = /(\p{M}{30})\p{M}+/gu;

/** Text as a reader sees it: single spaces, composed accents, and no control or icon-font characters. */
export function tidy(text: string): string {
  const trimmed = text.trim();
  if (!UNTIDY.test(trimmed)) return trimmed;
  const spaced = trimmed.replace(/\s{2,}|[^\S ]/g, " ");
  return UNTIDY.test(spaced)
    ? spaced.replace(INVISIBLE, "").replace(PILED_MARKS, "$1").replace(/ {2,}/g, " ").trim().normalize()
    : spaced;
}

/** "Rooms | Hotel Alma" has the parts "Rooms" and "Hotel Alma". */
export function titleParts(title: string): string[] {
  return title.split(/ [-|–—·•»/] | ?:: ?|: /).filter(Boolean);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function countOf<Key>(keys: Iterable<Key>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

export const textLength = (blocks: string[]): number => blocks.reduce((sum, block) => sum + block.length, 0);

/** What two blocks must share to be the same: their text, less spacing, cell borders and styles of quotation mark. */
export function comparable(text: string): string {
  return text
    .replaceAll(" | ", " ")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<!\d) | (?!\d)/g, "");
}

export const wordsOf = (text: string): Set<string> => new Set(wordsIn(text));

/** Dice's coefficient. */
export function likeness(a: Set<string>, b: Set<string>): number {
  const [small, large] = a.size < b.size ? [a, b] : [b, a];
  let shared = 0;
  for (const word of small) if (large.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
