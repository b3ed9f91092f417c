import { createMiner, type Miner } from "../../lib/markets/reviews/index.ts";
import { type Labelled, type Product, readProducts, sameThing } from "../training/labelled-sets.ts";
import { CHECKED_THINGS, withAddedLabels } from "../training/lessons.ts";

export type Result = [measure: string, baseline: number | undefined, compset: number];

const THINGS = new Set(CHECKED_THINGS.features.map(({ name }) => name));

const faulted = ({ gold }: Labelled): string[] => [...gold.keys()].filter((term) => gold.get(term) === "negative");

/** Reads whole reviews, and checks each quoted complaint against the labels of its own sentence. */
function checkQuotes(miner: Miner, products: Product[], onlySure: boolean): { precision: number; recall: number } {
  const counts = { quoted: 0, right: 0, labelled: 0, found: 0 };
  for (const sentences of products.flatMap(({ reviews }) => reviews)) {
    const labelled = new Set(sentences.flatMap(faulted).filter((term) => THINGS.has(term)));
    counts.labelled += labelled.size;
    const { opinions } = miner.mine({ text: sentences.map(({ text }) => text).join("\n") });
    for (const { feature, polarity, sure, sentence } of opinions) {
      if (polarity !== "negative" || (onlySure && !sure)) continue;
      const sources = sentences.filter(({ text }) => text.includes(sentence.replace(/^…|…$/g, "")));
      counts.quoted++;
      if (!sources.flatMap(faulted).some((term) => sameThing(term, feature))) continue;
      counts.right++;
      if (labelled.has(feature)) counts.found++;
    }
  }
  return { precision: counts.right / counts.quoted, recall: counts.found / counts.labelled };
}

/** The baseline quotes a sentence for every complaint, however unsure. */
export function quotes(dataFolder: string): Result[] {
  const miner = createMiner(CHECKED_THINGS);
  const sets: [string, Product[]][] = [
    ["the set's labels", readProducts(dataFolder, "cameras")],
    ["added labels too", readProducts(dataFolder, "cameras").map(withAddedLabels)],
  ];
  return sets.flatMap(([labels, products]): Result[] => {
    const [all, sure] = [checkQuotes(miner, products, false), checkQuotes(miner, products, true)];
    return [
      [`Four cameras, ${labels}: quoted complaints that are right`, all.precision, sure.precision],
      [`Four cameras, ${labels}: complaints that are quoted`, all.recall, sure.recall],
    ];
  });
}
