import type { Sections } from "../../../../core/snapshot.ts";
import { capital, listed } from "../../../../core/wording.ts";
import { invert, type Lists, listAt, nest, packLists, positionsByCode, unnest } from "../../columns/sections.ts";
import { byCodeUnit } from "../../columns/strings.ts";
import type { SetFeature } from "../../features/set.ts";
import type { CategoricalCells } from "../../input.ts";
import { type ItemProfile, setOf } from "../../profile.ts";
import type { Factor, Phrase } from "./factor.ts";
import { isStopWord } from "./words.ts";

/*
 * An item's kind is a vector over the categories. Rare ones weigh more, and each is spread to those that it is often
 * listed with, which lets a pizzeria meet an Italian restaurant. Items with the same categories are one group.
 */

/** People write the main category first, unless a program has sorted them. */
const FIRST_CATEGORY = 2;
const RARITY = 0.75;
const MOST_RELATED = 12;
/** Keeps the count of pairs linear in the cells, however long a list is. */
const MOST_PAIRED = 16;
/**
 * The likeness of unrelated kinds is the square of the chance that two items are alike, since a rare match says more.
 * At the least it is this, which puts the shop next door below one of the right kind that is hours away.
 */
const LEAST_FLOOR = 0.004;
const RELATED_FROM = 0.15;
const KINDS_NAMED = 2;

export interface KindHeader {
  /** What the first category of a list weighs against the others. */
  first: number;
  floor: number;
}

/** Counts a market's kinds, and knows which categories go together. */
class Kinds {
  readonly groups: Lists;
  /** For each category: itself and those related to it, with their parts of a vector whose length is its weight. */
  readonly related: Lists;
  readonly parts: Float32Array;
  readonly #first: number;
  readonly #scratch: Float64Array;

  constructor(groups: Lists, related: Lists, parts: Float32Array, first: number) {
    this.groups = groups;
    this.related = related;
    this.parts = parts;
    this.#first = first;
    this.#scratch = new Float64Array(related.starts.length - 1);
  }

  /** The spread vector of a list of categories: where it is not 0, its values there, and its length. */
  spread(codes: ArrayLike<number>): { at: number[]; values: number[]; length: number } {
    const { starts, entries } = this.related;
    const sums = this.#scratch;
    const at: number[] = [];
    for (let index = 0; index < codes.length; index++) {
      for (let link = starts[codes[index]]; link < starts[codes[index] + 1]; link++) {
        if (sums[entries[link]] === 0) at.push(entries[link]);
        sums[entries[link]] += this.parts[link] * (index === 0 ? this.#first : 1);
      }
    }
    const values = at.map((code) => sums[code]);
    for (const code of at) sums[code] = 0;
    return { at, values, length: Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) };
  }
}

/** Each row's first value as the file wrote it. Undefined where the lists are sorted, so that order says nothing. */
function firstValues(feature: SetFeature, { starts, codes, values }: CategoricalCells): number[] | undefined {
  const stored = values.map((value) => feature.values.find(value) ?? -1);
  const firsts: number[] = [];
  let [lists, sorted] = [0, 0];
  for (let row = 0; row < starts.length - 1; row++) {
    const count = starts[row + 1] - starts[row];
    firsts.push(count > 0 ? stored[codes[starts[row]]] : -1);
    if (count > 1) lists++;
    if (count > 1 && firsts[row] === feature.codes(row)[0]) sorted++;
  }
  return sorted < 0.9 * lists ? firsts : undefined;
}

function relate(groups: Lists, sizes: Uint32Array, { holders }: SetFeature["sections"], itemCount: number) {
  const groupsWith = invert(groups, holders.length);
  const together = new Float64Array(holders.length);
  const variance = (count: number) => 1 + count * (1 - count / itemCount);
  const parts: number[] = [];
  const related = Array.from(holders, (count, code) => {
    const others: number[] = [];
    for (const group of listAt(groupsWith, code)) {
      for (const other of listAt(groups, group).subarray(0, MOST_PAIRED)) {
        if (other === code) continue;
        if (together[other] === 0) others.push(other);
        together[other] += sizes[group];
      }
    }
    // Their correlation over the items: two common categories meet often by chance alone.
    const tie = (other: number) =>
      (together[other] - (count * holders[other]) / itemCount) / Math.sqrt(variance(count) * variance(holders[other]));
    const nearest = others
      .filter((other) => tie(other) > 0)
      .sort((a, b) => tie(b) - tie(a) || a - b)
      .slice(0, MOST_RELATED);
    const ties = [1, ...nearest.map(tie)];
    const scale = Math.log((itemCount + 1) / count) ** RARITY / Math.hypot(...ties);
    parts.push(...ties.map((value) => value * scale));
    for (const other of others) together[other] = 0;
    return [code, ...nearest];
  });
  return { related: packLists(related), parts: Float32Array.from(parts) };
}

export function storeKinds(feature: SetFeature, cells: CategoricalCells): { header: KindHeader; sections: Sections } {
  const itemCount = cells.starts.length - 1;
  const firsts = firstValues(feature, cells);
  const keys = Array.from({ length: itemCount }, (_, row) => {
    const codes = feature.codes(row);
    return (firsts && codes.length > 1 ? [firsts[row], ...codes.filter((code) => code !== firsts[row])] : codes).join();
  });
  const distinct = [...new Set(keys)].sort(byCodeUnit);
  const numbers = new Map(distinct.map((key, group) => [key, group]));
  const groupOf = Uint32Array.from(keys, (key) => numbers.get(key) as number);
  const groups = packLists(distinct.map((key) => (key ? key.split(",").map(Number) : [])));
  const sizes = new Uint32Array(distinct.length);
  for (const group of groupOf) sizes[group]++;

  const { related, parts } = relate(groups, sizes, feature.sections, itemCount);
  const first = firsts ? FIRST_CATEGORY : 1;
  const kinds = new Kinds(groups, related, parts, first);
  const mean = new Float64Array(feature.values.length);
  const lengths = Float64Array.from(sizes, (size, group) => {
    const { at, values, length } = kinds.spread(listAt(groups, group));
    for (const [index, code] of at.entries()) mean[code] += (size * values[index]) / (length * itemCount);
    return length;
  });
  const chance = mean.reduce((sum, value) => sum + value * value, 0);
  return {
    header: { first, floor: Math.max(LEAST_FLOOR, chance * chance) },
    sections: { groupOf, lengths, parts, ...nest("groups", groups), ...nest("related", related) },
  };
}

/** A vocabulary spells its values in lower case, and they stand beside the file's own: "Ice Cream and Desserts". */
const asName = (value: string): string =>
  value === value.toLowerCase() ? value.replace(/\S+/g, (word) => (isStopWord(word) ? word : capital(word))) : value;

function kindPhrase(feature: SetFeature, own: readonly number[], theirs: readonly number[], cosine: number): Phrase {
  const names = (codes: readonly number[]) =>
    listed(codes.slice(0, KINDS_NAMED).map((code) => asName(feature.values.at(code))));
  const shared = own.filter((code) => theirs.includes(code));
  if (shared.length === 0) {
    return { text: `${cosine >= RELATED_FROM ? "a related" : "another"} kind: ${names([theirs[0]])}`, telling: true };
  }
  return { text: `${cosine >= 0.7 ? "same" : "partly the same"} kind: ${names(shared)}`, telling: true };
}

/** Lists with a number on each entry, transposed: for each code, the lists that hold it, with those numbers. */
function transpose({ starts, entries }: Lists, count: number, numberAt: (list: number, entry: number) => number) {
  const lists = new Uint32Array(entries.length);
  for (let list = 0; list < starts.length - 1; list++) lists.fill(list, starts[list], starts[list + 1]);
  const positions = positionsByCode(entries, count);
  return {
    starts: positions.starts,
    lists: Uint32Array.from(positions.entries, (entry) => lists[entry]),
    numbers: Float64Array.from(positions.entries, (entry) => numberAt(lists[entry], entry)),
  };
}

function addAlong(
  { starts, lists, numbers }: ReturnType<typeof transpose>,
  code: number,
  times: number,
  sums: Float64Array,
): void {
  for (let at = starts[code]; at < starts[code + 1]; at++) sums[lists[at]] += times * numbers[at];
}

export function kindFactor(feature: SetFeature, { first, floor }: KindHeader, sections: Sections): Factor {
  const { groupOf, lengths, parts } = sections;
  const kinds = new Kinds(unnest("groups", sections), unnest("related", sections), parts as Float32Array, first);
  const { groups, related } = kinds;
  const count = feature.values.length;
  const spreadTo = transpose(related, count, (_, link) => parts[link]);
  const groupsWith = transpose(
    groups,
    count,
    (group, entry) => (entry === groups.starts[group] ? first : 1) / lengths[group],
  );
  const kindless = lengths.indexOf(0);
  const adds = new Float64Array(count);
  const ofRow = (row: number) => Array.from(listAt(groups, groupOf[row]));

  function categoriesOf(profile: ItemProfile): number[] {
    const today = profile.row === undefined ? [] : ofRow(profile.row);
    if (!profile.sets?.has(feature)) return today;
    const codes = feature.codesOf(setOf(profile, feature));
    return [...new Set([...today.filter((code) => codes.includes(code)), ...codes])];
  }

  /** It touches only the groups that have a category near the item's own. The rest stay at the floor. */
  function likenessesTo(own: number[]): Float64Array {
    const { at, values, length } = kinds.spread(own);
    for (let index = 0; index < at.length; index++) addAlong(spreadTo, at[index], values[index] / length, adds);
    const likenesses = new Float64Array(lengths.length).fill(floor);
    for (let code = 0; code < count; code++)
      if (adds[code] > 0) addAlong(groupsWith, code, (1 - floor) * adds[code], likenesses);
    adds.fill(0);
    if (kindless >= 0) likenesses[kindless] = Number.NaN;
    return likenesses;
  }

  return {
    about: `Whether they are the same kind of thing, by ${feature.label}. Rare kinds say more.`,
    unknown: "kinds cannot be compared",
    knows: (row) => groupOf[row] !== kindless,
    compare(profile) {
      const own = categoriesOf(profile);
      if (own.length === 0) return undefined;
      const all = likenessesTo(own);
      return {
        likeness: (row) => Math.min(1, all[groupOf[row]]),
        bound: (tree) => (node) => all[tree.groups[node]] || 0,
        byGroup(typical) {
          if (kindless >= 0) all[kindless] = typical;
          return all;
        },
        phrase: (row) => kindPhrase(feature, own, ofRow(row), (all[groupOf[row]] - floor) / (1 - floor)),
      };
    },
  };
}
