import { CandidateIndex, type Side } from "./candidates.ts";
import { hashOf } from "./codes.ts";
import MODEL from "./data/weights.json" with { type: "json" };
import { type Description, describe, type Product } from "./description.ts";
import { areVariants, differingPacks, isComparable } from "./differences.ts";
import { type Features, pairFeatures, partOnAWord, shareBrand, shareCode } from "./features.ts";

/** Two logistic regressions: one judges a pair alone, and the other beside the pairs that compete with it. */
export type Model = Record<"pair" | "context", Features>;

/** A pair that may be one product. */
export interface Link {
  ours: string;
  theirs: string;
  /** The code that both have. */
  by?: "gtin" | "partNumber";
  /** The log odds of the pair alone. */
  score: number;
  /** Our count and theirs, where the pack differs. */
  packs?: [number, number];
  /** It is never sure: the names state variants although a code is the same, or part on a word and no code is. */
  isDoubtful?: boolean;
  /** The prices are in different currencies, or for different periods. */
  isIncomparable?: boolean;
}

/** All links between two shops, with a hash of each product as it was when they were made. */
export interface Links {
  model: number;
  seen: [Record<string, number>, Record<string, number>];
  links: Link[];
}

export const SHIPPED_MODEL: Model = MODEL;

/** A pair with a lower score is not kept. */
export const LEAST_SCORE = -6;

export function scoreOf(features: Features, weights: Features): number {
  let score = 0;
  for (const name in weights) score += weights[name] * features[name];
  return score;
}

/** Its price is left out: a match must outlast the price cut that it is there to show. */
const fingerprint = ({ name, brand, mpn, sku, gtin, currency, period }: Product): number =>
  hashOf([name, brand, mpn, sku, gtin, currency, period].join("\n"));

function codeOf(a: Description, b: Description): Link["by"] {
  if (a.gtin && a.gtin === b.gtin) return "gtin";
  return a.mpn.length >= 3 && a.mpn === b.mpn && shareBrand(a, b) ? "partNumber" : undefined;
}

/** The pairs worth scoring in which either product is new. */
export function* candidatePairs(
  products: [Product[], Product[]],
  isNew: (product: Product, side: Side) => boolean = () => true,
): Generator<Omit<Link, "score"> & { features: Features }> {
  const shops = products.map((shop) => shop.map(describe)) as [Description[], Description[]];
  const index = new CandidateIndex(shops);
  const metByOurs: number[][] = [];
  for (const side of [0, 1] as const) {
    for (const [place, product] of products[side].entries()) {
      if (!isNew(product, side)) continue;
      const candidates = index.candidates(side, place);
      if (side === 0) metByOurs[place] = candidates.map((candidate) => candidate.place);
      for (const { place: other, cosine } of candidates) {
        if (side === 1 && metByOurs[other]?.includes(place)) continue;
        const [a, b] = side === 0 ? [shops[0][place], shops[1][other]] : [shops[0][other], shops[1][place]];
        const [by, packs] = [codeOf(a, b), differingPacks(a, b)];
        // A pack has a barcode of its own.
        if (a.gtin && b.gtin && by !== "gtin" && !packs) continue;
        // Some shops give all of a product's variants one barcode, which then cannot tell them apart.
        const isSettled = by === "gtin" && index.uses(a.gtin as string) === 1;
        const differ = !isSettled && areVariants(a, b);
        const features = pairFeatures(a, b, { cosine, packs, index });
        const isCoded = by !== undefined || shareCode(features);
        if (!isCoded && (differ || (features.oneWordInCommon && !features.sameSku))) continue;
        yield {
          ours: a.product.id,
          theirs: b.product.id,
          by,
          packs,
          isDoubtful: differ || (!isCoded && partOnAWord(features)) || undefined,
          isIncomparable: !isComparable(a.product, b.product) || undefined,
          features,
        };
      }
    }
  }
}

/** Links two shops. Only products that are new or renamed since `before` are looked up. */
export function linkShops(
  products: [Product[], Product[]],
  { before, model = SHIPPED_MODEL }: { before?: Links; model?: Model } = {},
): Links {
  const version = hashOf(JSON.stringify(model.pair));
  const former = before?.model === version ? before : undefined;
  const seen = products.map((shop) =>
    Object.fromEntries(shop.map((one) => [one.id, fingerprint(one)])),
  ) as Links["seen"];
  const isKept = (id: string, side: number) => former?.seen[side][id] === seen[side][id];
  const links = former?.links.filter(({ ours, theirs }) => isKept(ours, 0) && isKept(theirs, 1)) ?? [];
  if (products.some((shop, side) => shop.some(({ id }) => !isKept(id, side)))) {
    for (const { features, ...pair } of candidatePairs(products, ({ id }, side) => !isKept(id, side))) {
      const score = Math.round(100 * scoreOf(features, model.pair)) / 100;
      if (pair.by || score > LEAST_SCORE || features.sameSku) links.push({ ...pair, score });
    }
  }
  return { model: version, seen, links };
}
