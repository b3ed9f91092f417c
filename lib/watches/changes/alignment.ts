import { countOf, groupBy, likeness, wordsOf } from "../pages/text.ts";

/** Neighbouring blocks that only the old version has, and those that stand in their place in the new one. */
export interface Gap {
  before: number[];
  after: number[];
}

export interface Alignment {
  /** For each old block, the new block that equals it, or -1. */
  partners: Int32Array;
  gaps: Gap[];
}

/**
 * Matches equal blocks wherever they stand, in linear time, so that a new order is no edit. Among repeats of a block,
 * those that follow a unique one go first, then those with the same neighbour. That leaves the one that really changed.
 */
export function align(before: string[], after: string[]): Alignment {
  const partners = new Int32Array(before.length).fill(-1);
  const sources = new Int32Array(after.length).fill(-1);
  const numbers = new Map<string, number>();
  const numbered = (keys: string[]) => keys.map((key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1);
  const [old, current] = [numbered(before), numbered(after)];

  const pair = (source: number, at: number) => {
    partners[source] = at;
    sources[at] = source;
  };

  const [oldCounts, counts] = [countOf(old), countOf(current)];
  const places = new Map(old.map((key, at) => [key, at]));
  for (const [at, key] of current.entries()) {
    if (counts.get(key) === 1 && oldCounts.get(key) === 1) pair(places.get(key) as number, at);
  }
  for (const at of current.keys()) {
    const source = sources[at - 1] + 1;
    if (source > 0 && sources[at] < 0 && partners[source] < 0 && old[source] === current[at]) pair(source, at);
  }

  for (const offset of [-1, 1, 0]) {
    const context = (keys: number[], at: number) => keys[at] * (numbers.size + 1) + (keys[at + offset] ?? numbers.size);
    const waiting = groupBy([...old.keys()].filter((at) => partners[at] < 0).reverse(), (at) => context(old, at));
    for (const at of current.keys()) {
      const source = sources[at] < 0 ? waiting.get(context(current, at))?.pop() : undefined;
      if (source !== undefined) pair(source, at);
    }
  }

  // A gap is named after the matched block above it.
  const gaps = new Map<number, Gap>();
  const gapBelow = (anchor: number) =>
    gaps.get(anchor) ?? (gaps.set(anchor, { before: [], after: [] }).get(anchor) as Gap);
  let anchor = -1;
  sources.forEach((source, at) => {
    if (source >= 0) anchor = at;
    else gapBelow(anchor).after.push(at);
  });
  anchor = -1;
  partners.forEach((partner, at) => {
    if (partner >= 0) anchor = partner;
    else gapBelow(anchor).before.push(at);
  });
  return { partners, gaps: [...gaps].sort(([a], [b]) => a - b).map(([, gap]) => gap) };
}

/** How far ahead to look for a block's other version, which keeps a rewritten page from taking quadratic time. */
const LOOK_AHEAD = 12;
const MIN_LIKENESS = 0.4;

/** Two versions of a block often differ in their numbers alone. */
const wordingOf = (text: string): Set<string> => wordsOf(text.replace(/\d+/g, "0"));

/** Takes out of a gap the pairs that look like two versions of one block. */
export function takeAlike(gap: Gap, before: string[], after: string[]): [number, number][] {
  if (gap.before.length === 0 || gap.after.length === 0) return [];
  const newWords = gap.after.map((at) => wordingOf(after[at]));
  const pairs: [number, number][] = [];
  let next = 0;
  for (const old of gap.before) {
    const words = wordingOf(before[old]);
    const scores = newWords.slice(next, next + LOOK_AHEAD).map((other) => likeness(words, other));
    const best = Math.max(...scores);
    if (best < MIN_LIKENESS) continue;
    next += scores.indexOf(best);
    pairs.push([old, gap.after[next++]]);
  }
  const [olds, news] = [0, 1].map((side) => new Set(pairs.map((pair) => pair[side])));
  gap.before = gap.before.filter((at) => !olds.has(at));
  gap.after = gap.after.filter((at) => !news.has(at));
  return pairs;
}
