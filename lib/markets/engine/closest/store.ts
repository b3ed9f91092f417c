import type { Sections } from "../../../core/snapshot.ts";
import { FACTOR_NAMES, type FactorName, factorFeatures } from "../../market-file/closest.ts";
import type { Catalogue } from "../catalogue.ts";
import { nest, unnest } from "../columns/sections.ts";
import type { Feature } from "../features/feature.ts";
import type { ScalarFeature } from "../features/scalar.ts";
import type { SetFeature } from "../features/set.ts";
import type { CategoricalCells, MarketInput } from "../input.ts";
import { fameFactor, priceFactor, specsFactor } from "./factors/amounts.ts";
import { extrasFactor, storeExtras } from "./factors/extras.ts";
import type { Factor } from "./factors/factor.ts";
import { type KindHeader, kindFactor, storeKinds } from "./factors/kind.ts";
import { MEASURES_STRENGTH, openMeasures, storeMeasures } from "./factors/measures.ts";
import { placeFactor } from "./factors/place.ts";
import { activityFactor, storeTalk, storeVectors, talkFactor } from "./factors/reviewed.ts";
import { storeWords, type WordsHeader, wordsFactor } from "./factors/words.ts";
import { buildTree } from "./tree.ts";

/* Which factors a market has, and what its index holds of them. */

export interface ClosestHeader extends WordsHeader {
  kind?: KindHeader;
  /** The quantities read from names, in a market with no specs of its own. */
  measures: string[];
  hasNeeds: boolean;
  /** Only in indexes that 0.2.0 built: weights that take the place of the market file's. */
  fitted?: Partial<Record<FactorName, number>>;
}

/** The most items in a leaf of the tree by kind, and of the tree by place alone. A change is a change of format. */
export const LEAF_ITEMS = { tree: 8, map: 64 };

export const givenWeight = ({ definition }: Catalogue, name: FactorName): number =>
  definition.closest?.[name]?.weight ?? 1;

/** An `optional` feature may be absent, and one that is the same for every item tells none apart. */
export function comparedFeatures({ definition, features, items }: Catalogue) {
  const varies = (feature: Feature) =>
    feature.isSet
      ? feature.sections.holders.some((count) => count < items.count)
      : feature.column.nth(0) < feature.column.nth(feature.column.known - 1);
  const find = (names: string[]) => features.filter((feature) => names.includes(feature.name) && varies(feature));
  const { kind, price, specs, extras } = factorFeatures(definition);
  return {
    kind: find(kind).at(0) as SetFeature | undefined,
    price: find(price).at(0) as ScalarFeature | undefined,
    specs: find(specs) as ScalarFeature[],
    extras: find(extras),
  };
}

export function openFactors(catalogue: Catalogue, header: ClosestHeader, sections: Sections): Map<FactorName, Factor> {
  const { kind, price, specs, extras } = comparedFeatures(catalogue);
  const measures = openMeasures(header.measures, unnest("measures", sections));
  const stored = (name: FactorName, open: (own: Sections) => Factor | undefined) => {
    const own = unnest<Sections>(name, sections);
    return Object.keys(own).length > 0 ? open(own) : undefined;
  };
  const openers: Record<FactorName, () => Factor | undefined> = {
    kind: () => stored("kind", (own) => kind && header.kind && kindFactor(kind, header.kind, own)),
    place: () => placeFactor(catalogue),
    price: () => price && priceFactor(price),
    words: () => stored("words", (own) => wordsFactor(catalogue, header.kind && kind, own, header)),
    specs: () =>
      specs.length > 0
        ? specsFactor(specs)
        : measures.length > 0
          ? specsFactor(measures, MEASURES_STRENGTH)
          : undefined,
    talk: () => stored("talk", (own) => talkFactor(catalogue.items, own)),
    activity: () => stored("activity", (own) => activityFactor(catalogue.items, own)),
    fame: () => fameFactor(catalogue),
    extras: () => stored("extras", (own) => extrasFactor(extras, own)),
    needs: () => undefined,
  };
  const factors = new Map<FactorName, Factor>();
  for (const name of FACTOR_NAMES) {
    const factor = givenWeight(catalogue, name) > 0 && openers[name]();
    if (factor) factors.set(name, factor);
  }
  return factors;
}

export function storeCloseness(
  catalogue: Catalogue,
  input: MarketInput,
  hasSegments: boolean,
): { header: ClosestHeader; sections: Sections } {
  const { count } = catalogue.items;
  const uses = (name: FactorName) => givenWeight(catalogue, name) > 0;
  const compared = comparedFeatures(catalogue);
  const kind = uses("kind") ? compared.kind : undefined;
  const kinds = kind && storeKinds(kind, input.cells.get(kind.name) as CategoricalCells);
  const words = storeWords(catalogue, input.about, kind);
  const talk = uses("talk") && input.talk?.(words.brandWords);
  const wantsExtras = uses("extras") && (!hasSegments || catalogue.definition.closest?.extras?.features !== undefined);
  const measures =
    uses("specs") && compared.specs.length === 0 && !words.header.wordsAreHints
      ? storeMeasures(catalogue.items)
      : undefined;
  const header = {
    measures: measures?.quantities ?? [],
    kind: kinds?.header,
    ...words.header,
    hasNeeds: hasSegments && uses("needs"),
  };
  const sections = {
    ...nest("kind", kinds?.sections ?? {}),
    ...nest("words", (uses("words") && words.sections) || {}),
    ...nest("measures", measures?.sections ?? {}),
    ...nest("talk", talk ? storeTalk(talk) : {}),
    ...nest("activity", uses("activity") && input.activity ? storeVectors(input.activity) : {}),
    ...nest("extras", (wantsExtras && storeExtras(compared.extras, count)) || {}),
  };
  const factors = openFactors(catalogue, header, sections);
  const axes = [...factors.values()].flatMap((factor) => factor.axes ?? []);
  const oneGroup = new Uint32Array(count);
  const groups = (kinds?.sections.groupOf as Uint32Array | undefined) ?? oneGroup;
  const tree = buildTree(groups, kinds?.sections.lengths.length ?? 1, axes, LEAF_ITEMS.tree);
  const places = factors.get("place")?.axes;
  const map = kinds && places && buildTree(oneGroup, 1, [places], LEAF_ITEMS.map);
  return {
    header,
    sections: {
      ...sections,
      ...nest("tree", tree),
      ...(map && nest("map", { ...map, kinds: map.order.map((row) => groups[row]) })),
    },
  };
}
