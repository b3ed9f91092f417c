import { seededRandom } from "../../../core/random.ts";
import type { Sections } from "../../../core/snapshot.ts";
import { capital } from "../../../core/wording.ts";
import type { FactorName } from "../../market-file/closest.ts";
import type { Catalogue } from "../catalogue.ts";
import { unnest } from "../columns/sections.ts";
import type { ItemProfile } from "../profile.ts";
import type { Explained } from "../schemas/answers.ts";
import type { FactorInfo } from "../schemas/items.ts";
import type { Comparison, Factor, Phrase } from "./factors/factor.ts";
import { NEEDS_ABOUT, type SharedCustomers, WELL_SHARED } from "./factors/needs.ts";
import { type Layout, type Multiplier, product, type Scoring } from "./search.ts";
import { type ClosestHeader, givenWeight, LEAF_ITEMS, openFactors } from "./store.ts";
import { Tree } from "./tree.ts";

const TYPICAL_SAMPLE = 32;
const SLOW: FactorName[] = ["words", "extras"];
const MOST_REASONS = 5;

/** A factor in one market, with what a missing value counts as. */
class WeighedFactor {
  readonly name: FactorName;
  readonly factor: Factor;
  readonly weight: number;
  /** The geometric mean of the likenesses within a fixed sample of the items. */
  readonly typical: number;
  readonly hasGaps: boolean;
  readonly #gaps = new Map<Tree, Int32Array>();

  constructor(name: FactorName, factor: Factor, weight: number, rowsById: Uint32Array) {
    this.name = name;
    this.factor = factor;
    this.weight = weight;
    const known = rowsById.filter((row) => factor.knows(row));
    this.hasGaps = known.length < rowsById.length;
    const random = seededRandom(known.length);
    const drawn = () => known[Math.floor(random() * known.length)];
    const sample = known.length <= TYPICAL_SAMPLE ? [...known] : Array.from({ length: TYPICAL_SAMPLE }, drawn);
    const logs = sample.flatMap((row) => {
      const comparison = factor.compare({ row });
      return sample.flatMap((rival) => (comparison && rival !== row ? Math.log(comparison.likeness(rival)) : []));
    });
    this.typical = logs.length > 0 ? Math.exp(logs.reduce((sum, value) => sum + value) / logs.length) : 0.5;
  }

  weigh(likeness: Multiplier): Multiplier {
    const { weight } = this;
    return weight === 1 ? likeness : (at) => likeness(at) ** weight;
  }

  likeness({ likeness }: Comparison): Multiplier {
    const { typical } = this;
    return this.hasGaps ? (row) => likeness(row) || typical : likeness;
  }

  bound(comparison: Comparison, tree: Tree): Multiplier {
    const bound = comparison.bound(tree);
    if (!this.hasGaps) return bound;
    const { typical } = this;
    const gaps =
      this.#gaps.get(tree) ??
      tree.bits(1, (row, bits, at) => {
        if (!this.factor.knows(row)) bits[at] = 1;
      });
    this.#gaps.set(tree, gaps);
    return (node) => Math.max(bound(node), gaps[node] * typical);
  }
}

/** How close every item is to one. */
export interface ClosenessTo extends Scoring {
  of(row: number): number;
  /** The geometric mean of the likenesses behind a closeness. */
  alike(closeness: number): number;
  explain(row: number): Explained;
}

/** A market's factors, open for questions. */
export class Closeness {
  readonly factors: FactorInfo[];
  readonly #weighed: WeighedFactor[];
  readonly #needsWeight: number;
  readonly #catalogue: Catalogue;
  readonly #header: ClosestHeader;
  readonly #sections: Sections;
  #layout?: Layout;

  constructor(catalogue: Catalogue, header: ClosestHeader, sections: Sections) {
    const weightOf = (name: FactorName) => header.fitted?.[name] ?? givenWeight(catalogue, name);
    this.#weighed = Array.from(
      openFactors(catalogue, header, sections),
      ([name, factor]) => new WeighedFactor(name, factor, weightOf(name), catalogue.items.rowsById),
    );
    this.#needsWeight = header.hasNeeds ? weightOf("needs") : 0;
    this.#catalogue = catalogue;
    this.#header = header;
    this.#sections = sections;
    this.factors = [
      ...this.#weighed.map(({ name, weight, factor }) => ({ factor: name, weight, text: factor.about })),
      ...(header.hasNeeds ? [{ factor: "needs" as const, weight: this.#needsWeight, text: NEEDS_ABOUT }] : []),
    ];
  }

  /** The same market with some factors' sections replaced. */
  withSections(sections: Sections): Closeness {
    return new Closeness(this.#catalogue, this.#header, { ...this.#sections, ...sections });
  }

  get layout(): Layout {
    const sections = this.#sections;
    const kinds = sections["map.kinds"] as Uint32Array | undefined;
    this.#layout ??= {
      tree: new Tree(unnest("tree", sections), LEAF_ITEMS.tree),
      map: kinds && { tree: new Tree(unnest("map", sections), LEAF_ITEMS.map), kinds },
    };
    return this.#layout;
  }

  /** Without `customers`, needs are set aside. */
  to(profile: ItemProfile, customers?: SharedCustomers, setAside?: FactorName): ClosenessTo {
    const parts = this.#weighed
      .filter(({ name }) => name !== setAside)
      .map((weighed) => {
        const comparison = weighed.factor.compare(profile);
        return { weighed, comparison, likeness: comparison ? weighed.likeness(comparison) : () => weighed.typical };
      });
    const known = parts.flatMap(({ comparison, ...rest }) => (comparison ? { comparison, ...rest } : []));
    // A product is given up as soon as it is too low, so the slowest to work out come last.
    known.sort((a, b) => Number(SLOW.includes(a.weighed.name)) - Number(SLOW.includes(b.weighed.name)));
    const constant = parts.reduce(
      (value, { weighed, comparison }) => (comparison ? value : value * weighed.typical ** weighed.weight),
      1,
    );
    const likenesses = known.map(({ weighed, likeness }) => weighed.weigh(likeness));
    const weight = this.#needsWeight;
    const needs = weight > 0 ? customers : undefined;
    const last = needs && {
      prepare: (rows: readonly number[]) => needs.prepare(rows),
      likeness: (row: number) => needs.likeness(row) ** weight,
    };
    const of = (row: number) => product(likenesses, row, constant) * (last?.likeness(row) ?? 1);
    const weights = parts.reduce((sum, { weighed }) => sum + weighed.weight, needs ? weight : 0);
    // Without a factor nothing is known, which is far from knowing two items to be the same.
    const alike = (closeness: number) => (weights > 0 ? closeness ** (1 / weights) : 0);
    return {
      alike,
      constant,
      likenesses,
      last,
      of,
      bounds: (tree) => known.map(({ weighed, comparison }) => weighed.weigh(weighed.bound(comparison, tree))),
      nearness(tree) {
        const place = known.find(({ weighed }) => weighed.name === "place");
        return place?.weighed.weigh(place.weighed.bound(place.comparison, tree));
      },
      byGroup(tree) {
        const kind = known.find(({ comparison }) => comparison.byGroup);
        const all = kind?.comparison.byGroup?.(kind.weighed.typical);
        if (!kind || !all) return new Float64Array(tree.groupCount).fill(1);
        const { weight } = kind.weighed;
        return weight === 1 ? all : all.map((likeness) => likeness ** weight);
      },
      explain(row) {
        const said = parts.map(({ weighed: { name, factor, weight, typical }, comparison, likeness }) => {
          const phrase: Phrase =
            comparison && factor.knows(row) ? comparison.phrase(row) : { text: factor.unknown, estimate: true };
          return { factor: name, value: likeness(row), typical, weight, ...phrase };
        });
        if (needs)
          said.push({
            factor: "needs",
            value: needs.likeness(row),
            typical: WELL_SHARED,
            weight,
            ...needs.phrase(row),
          });
        const closeness = of(row);
        return {
          closeness,
          alike: alike(closeness),
          why: whyLine(said),
          likeness: said.map(({ factor, value, weight, text, estimate = false }) => ({
            factor,
            value,
            weight,
            text,
            estimate,
          })),
        };
      },
    };
  }
}

/** The telling phrases, or failing those the factors in which the two are more alike than most. A warning of thin evidence is never cut. */
function whyLine(said: (Phrase & { factor: FactorName; value: number; typical: number })[]): string {
  const warnings = said.filter(({ factor, telling, estimate }) =>
    factor === "place" ? estimate : telling && (factor === "fame" || factor === "activity"),
  );
  const telling = said.filter((phrase) => phrase.telling && !warnings.includes(phrase));
  const others = said
    .filter(
      ({ telling, against, factor, value, typical }) => !telling && !against && factor !== "fame" && value > typical,
    )
    .sort((a, b) => b.value / b.typical - a.value / a.typical);
  const reasons = [...telling, ...others.filter(({ estimate }) => !estimate).slice(0, Math.max(0, 2 - telling.length))];
  if (reasons.length === 0) reasons.push(...others.filter(({ factor }) => factor === "needs"));
  const shown = [...reasons.slice(0, MOST_REASONS - warnings.length), ...warnings];
  return capital(shown.map(({ text }) => text).join("; ") || "nothing that is known makes them more alike than most");
}
