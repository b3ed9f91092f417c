import { contextFeatures } from "../../../lib/watches/matching/assignment.ts";
import type { Features } from "../../../lib/watches/matching/features.ts";
import { candidatePairs, LEAST_SCORE, type Model, scoreOf } from "../../../lib/watches/matching/links.ts";
import { fitWeights } from "../regression.ts";
import type { Shops } from "./made-up-shops.ts";

function regress(examples: { features: Features; isSame: boolean }[]): Features {
  const names = Object.keys(examples[0].features);
  const coded = examples.map(({ features, isSame }) => {
    const cues = names.flatMap((name, at) => (features[name] ? at : []));
    return { cues, amounts: cues.map((at) => features[names[at]]), offset: 0, target: Number(isSame), importance: 1 };
  });
  const passes = Math.ceil(1_500_000 / examples.length);
  const weights = fitWeights(coded, { passes, fewestExamples: 10, ridge: 1, lasso: 0 });
  return Object.fromEntries([...weights].map(([at, weight]) => [names[at], weight]));
}

/** Fits the model of pairs, and then the model of their context on the scores that the first gives. */
export function fit(lessons: Shops[]): Model {
  const labelled = lessons.map(({ ours, theirs, same }) => {
    const truth = new Set(same.map(String));
    const pairs = [...candidatePairs([ours, theirs])];
    const seen = [ours, theirs].map((shop) => Object.fromEntries(shop.map(({ id }) => [id, 0])));
    return { seen, pairs: pairs.map((pair) => ({ ...pair, isSame: truth.has(`${pair.ours},${pair.theirs}`) })) };
  });
  // Barcodes need no model, and two packs of one product are neither a match nor a mistake.
  const teaches = ({ by, packs }: { by?: string; packs?: number[] }) => by !== "gtin" && !packs;
  const pair = regress(labelled.flatMap(({ pairs }) => pairs.filter(teaches)));
  const inContext = labelled.flatMap(({ pairs, seen: [ours, theirs] }) => {
    const scored = pairs.map((link) => ({ ...link, score: scoreOf(link.features, pair) }));
    const links = scored.filter(({ by, score }) => by || score > LEAST_SCORE);
    const contexts = contextFeatures({ links, seen: [ours, theirs] });
    return links.map((link, at) => ({ ...link, features: contexts[at] })).filter(teaches);
  });
  return { pair, context: regress(inContext) };
}
