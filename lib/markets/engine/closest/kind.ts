import type { Sections } from "../../../core/snapshot.ts";
import { listed, spoken } from "../../../core/wording.ts";
import { invert, type Lists, listAt, nest, packLists, positionsByCode, unnest } from "../columns/sections.ts";
import { byCodeUnit } from "../columns/strings.ts";
import type { SetFeature } from "../features/set.ts";
import type { CategoricalCells } from "../input.ts";
import { type ItemProfile, setOf } from "../profile.ts";
import type { Factor, Phrase } from "./factor.ts";

/*
 * An item's kind is a vector over the categories. Rare ones weigh more, and each is spread to those that it is often
 * listed with, which lets a pizzeria meet an Italian restaurant. Items with the same categories are one group.
 */

/** People write the main category first, unless a program has sorted them. */
const FIRST_CATEGORY = 2;
const MOST_RELATED = 12;
/** Keeps the count of pairs linear in the cells, however long a list is. */
const MOST_PAIRED = 16;
/** The likeness of unrelated kinds is half the chance that two items are alike, since a rare match says more. */
const LEAST_FLOOR = 0.04;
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
    const tie = (other: number) => together[other] / Math.sqrt((count + 1) * (holders[other] + 1));
    const nearest = others.sort((a, b) => tie(b) - tie(a) || a - b).slice(0, MOST_RELATED);
    const ties = [1, ...nearest.map(tie)];
    const scale = Math.sqrt(Math.log((itemCount + 1) / count)) / Math.hypot(...ties);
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
    header: { first, floor: Math.max(LEAST_FLOOR, chance / 2) },
    sections: { groupOf, lengths, parts, ...nest("groups", groups), ...nest("related", related) },
  };
}

function kindPhrase(feature: SetFeature, own: readonly number[], theirs: readonly number[], cosine: number): Phrase {
  const names = (codes: readonly number[]) =>
    listed(codes.slice(0, KINDS_NAMED).map((code) => feature.values.at(code)));
  const shared = own.filter((code) => theirs.includes(code));
  if (shared.length === 0) {
    return { text: `${cosine >= RELATED_FROM ? "a related" : "another"} kind: ${names([theirs[0]])}`, telling: true };
  }
  return { text: `${cosine >= 0.7 ? "same" : "partly the same"} kind: ${names(shared)}`, telling: true };
}

export function kindFactor(feature: SetFeature, { first, floor }: KindHeader, sections: Sections): Factor {
  const { groupOf, lengths, parts } = sections;
  const kinds = new Kinds(unnest("groups", sections), unnest("related", sections), parts as Float32Array, first);
  const { groups, related } = kinds;
  const owners = new Uint32Array(parts.length);
  for (let code = 0; code < feature.values.length; code++)
    owners.fill(code, related.starts[code], related.starts[code + 1]);
  const linksTo = positionsByCode(related.entries, feature.values.length);

  function categoriesOf(profile: ItemProfile): number[] {
    const today = profile.row === undefined ? [] : Array.from(listAt(groups, groupOf[profile.row]));
    if (!profile.sets?.has(feature)) return today;
    const codes = feature.codesOf(setOf(profile, feature));
    return [...new Set([...today.filter((code) => codes.includes(code)), ...codes])];
  }

  return {
    about: `Whether they are the same kind of thing, by ${spoken(feature.name)}. Rare kinds say more.`,
    unknown: "kinds cannot be compared",
    knows: (row) => lengths[groupOf[row]] > 0,
    compare(profile) {
      const own = categoriesOf(profile);
      if (own.length === 0) return undefined;
      // What each category of a rival adds to the product of the two spread vectors.
      const adds = new Float64Array(feature.values.length);
      const { at, values, length } = kinds.spread(own);
      for (let index = 0; index < at.length; index++) {
        const value = values[index] / length;
        for (let entry = linksTo.starts[at[index]]; entry < linksTo.starts[at[index] + 1]; entry++) {
          adds[owners[linksTo.entries[entry]]] += value * parts[linksTo.entries[entry]];
        }
      }
      const { starts, entries } = groups;
      function cosineOf(group: number): number {
        const [start, end] = [starts[group], starts[group + 1]];
        let sum = start < end ? first * adds[entries[start]] : 0;
        for (let entry = start + 1; entry < end; entry++) sum += adds[entries[entry]];
        return Math.min(1, sum / lengths[group]);
      }
      const likenessOf = (group: number) => floor + (1 - floor) * cosineOf(group);
      let all: Float64Array | undefined;
      function byGroup(): Float64Array {
        if (all) return all;
        const likenesses = new Float64Array(lengths.length);
        for (let group = 0; group < likenesses.length; group++) likenesses[group] = likenessOf(group);
        all = likenesses;
        return all;
      }
      return {
        likeness: (row) => (all ? all[groupOf[row]] : likenessOf(groupOf[row])),
        bound(tree) {
          const likenesses = byGroup();
          return (node) => likenesses[tree.groups[node]] || 0;
        },
        byGroup,
        phrase: (row) => kindPhrase(feature, own, Array.from(listAt(groups, groupOf[row])), cosineOf(groupOf[row])),
      };
    },
  };
}
