import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { assign } from "../../lib/watches/matching/assignment.ts";
import type { Product } from "../../lib/watches/matching/description.ts";
import { linkShops, type Model, SHIPPED_MODEL } from "../../lib/watches/matching/links.ts";
import { countOf } from "../../lib/watches/pages/text.ts";
import { fit } from "../training/matches/fit.ts";
import { madeUpShops, type Shops } from "../training/matches/made-up-shops.ts";

type Pair = { ours: string; theirs: string };
type Found = { sure: Pair[]; doubtful: Pair[] };

export function matched({ ours, theirs }: Shops, model: Model = SHIPPED_MODEL): Found {
  const { sure, doubtful } = assign(linkShops([ours, theirs], { model }), [], model);
  // A pair whose packs differ is shown per unit, and is not claimed to be one product.
  return { sure: sure.filter(({ packs }) => !packs), doubtful };
}

/** Character 4-gram tf-idf on the names. Mutual best matches are sure, and any other best match is first in the queue. */
export function baseline({ ours, theirs }: Shops): Found {
  const gramsOf = ({ name = "" }: Product) => {
    const text = name.toLowerCase().replace(/[^\p{L}\d]/gu, "");
    return countOf(Array.from({ length: text.length - 3 }, (_, at) => text.slice(at, at + 4)));
  };
  const counts = [...ours, ...theirs].map(gramsOf);
  const uses = countOf(counts.flatMap((grams) => [...grams.keys()]));
  const vectors = counts.map((grams) => {
    const weights = [...grams].map(([gram, count]) => ({
      gram,
      weight: count * Math.log(counts.length / (uses.get(gram) as number)),
    }));
    const norm = Math.hypot(...weights.map(({ weight }) => weight)) || 1;
    return weights.map(({ gram, weight }) => ({ gram, weight: weight / norm }));
  });
  const postings = new Map([...uses.keys()].map((gram) => [gram, [] as [number, number][]]));
  for (const [at, vector] of vectors.slice(ours.length).entries()) {
    for (const { gram, weight } of vector) postings.get(gram)?.push([at, weight]);
  }
  const bestOfTheirs = theirs.map(() => ({ cosine: 0, at: -1 }));
  const best = ours.map((_, at) => {
    const cosines = new Float64Array(theirs.length);
    for (const { gram, weight } of vectors[at])
      for (const [other, theirs] of postings.get(gram) ?? []) cosines[other] += weight * theirs;
    cosines.forEach((cosine, other) => {
      if (cosine > bestOfTheirs[other].cosine) bestOfTheirs[other] = { cosine, at };
    });
    const other = cosines.indexOf(cosines.reduce((a, b) => Math.max(a, b)));
    return { ours: ours[at].id, theirs: theirs[other].id, at, other };
  });
  const isMutual = ({ at, other }: (typeof best)[number]) => bestOfTheirs[other].at === at;
  return { sure: best.filter(isMutual), doubtful: best.filter((pair) => !isMutual(pair)) };
}

/**
 * Shares of the sure pairs, and of our products that have a match. A pair is "labelled" if either product has a known
 * match; `rightOfAll` counts every other pair as wrong too.
 */
export function measure(sets: Shops[], match: (shops: Shops) => Found) {
  const sums = { sure: 0, labelled: 0, right: 0, queued: 0, first: 0, wanted: 0 };
  for (const shops of sets) {
    const { sure, doubtful } = match(shops);
    const [truth, known] = [new Set(shops.same.map(String)), new Set(shops.same.flat())];
    const right = (pairs: Pair[]) => pairs.filter(({ ours, theirs }) => truth.has(`${ours},${theirs}`)).length;
    sums.sure += sure.length;
    sums.labelled += sure.filter(({ ours, theirs }) => known.has(ours) || known.has(theirs)).length;
    sums.right += right(sure);
    sums.queued += doubtful.length;
    sums.first += right(doubtful);
    sums.wanted += new Set(shops.same.map(([ours]) => ours)).size;
  }
  const share = (part: number, all: number) => Number((part / all).toFixed(3));
  return {
    right: share(sums.right, sums.labelled),
    rightOfAll: share(sums.right, sums.sure),
    found: share(sums.right, sums.wanted),
    foundOrFirst: share(sums.right + sums.first, sums.wanted),
    queued: sums.queued,
  };
}

/** Other seeds and other departments than those of training. */
export const heldOutShops = (count: number): Shops[] =>
  Array.from({ length: count }, (_, at) => madeUpShops(10_000 + at, 150, true));

function readSet(file: string): Shops {
  const { ours, theirs, same } = JSON.parse(gunzipSync(readFileSync(file)).toString());
  const products = (rows: Record<string, string>[], prefix: string): Product[] =>
    rows.map(({ title, brand, manufacturer, modelno, price }, at) => {
      return {
        id: prefix + at,
        name: title,
        brand: brand ?? manufacturer,
        mpn: modelno,
        price: Number(price) || undefined,
      };
    });
  return {
    ours: products(ours, "o"),
    theirs: products(theirs, "t"),
    same: same.map(([a, b]: number[]) => [`o${a}`, `t${b}`]),
  };
}

/** The same shops with less in common, so that a model can learn what the overlap is worth. */
function thinned(shops: Shops): Shops {
  const gone = new Set(shops.same.flatMap(([, theirs], at) => (at % 2 ? theirs : [])));
  return { ...shops, theirs: shops.theirs.filter(({ id }) => !gone.has(id)) };
}

/** The folder holds `matches/*.json.gz`, each `{ ours, theirs, same }`. */
export function readSets(folder: string): Map<string, Shops> {
  const files = readdirSync(join(folder, "matches")).filter((file) => file.endsWith(".json.gz"));
  return new Map(files.map((file) => [file, readSet(join(folder, "matches", file))]));
}

export async function evaluate(folder: string): Promise<void> {
  const sets = readSets(folder);
  for (const [file, shops] of sets) {
    const model = fit(
      [...sets.values()].filter((other) => other !== shops).flatMap((other) => [other, thinned(other)]),
    );
    console.log(file);
    console.table({
      "4-gram tf-idf": measure([shops], baseline),
      "trained on the other sets": measure([shops], (set) => matched(set, model)),
      shipped: measure([shops], matched),
    });
  }
  const madeUp = heldOutShops(40);
  console.log("made-up shops");
  console.table({ "4-gram tf-idf": measure(madeUp, baseline), shipped: measure(madeUp, matched) });
}
