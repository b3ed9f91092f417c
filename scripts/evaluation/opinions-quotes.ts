import type { Miner } from "../../lib/markets/reviews/index.ts";
import { type Labelled, sameThing } from "../training/labelled-sets.ts";

export interface QuoteCounts {
  quoted: number;
  right: number;
  /** Of the quoted ones, those that the labels call praise of the feature. */
  reversed: number;
  /** Pairs of a review and a term that it is labelled as faulting, and how many of them got a right quote. */
  labelled: number;
  found: number;
}

/** Reads whole reviews, and checks each complaint that would be shown against the labels of its own sentence. */
export function countQuotes(miner: Miner, reviews: Labelled[][]): QuoteCounts {
  const counts = { quoted: 0, right: 0, reversed: 0, labelled: 0, found: 0 };
  const termsOf = ({ gold }: Labelled, wanted: string) => [...gold.keys()].filter((term) => gold.get(term) === wanted);
  for (const sentences of reviews) {
    const found = new Set<string>();
    const { opinions } = miner.mine({ text: sentences.map(({ text }) => text).join("\n") });
    for (const { feature, polarity, sure, sentence } of opinions) {
      if (!sure || polarity !== "negative") continue;
      const sources = sentences.filter(({ text }) => text.includes(sentence.replace(/^…|…$/g, "")));
      const labelled = (side: string) =>
        sources.flatMap((source) => termsOf(source, side)).filter((term) => sameThing(term, feature));
      for (const term of labelled("negative")) found.add(term);
      counts.quoted++;
      if (labelled("negative").length > 0) counts.right++;
      else if (labelled("positive").length > 0) counts.reversed++;
    }
    counts.labelled += new Set(sentences.flatMap((sentence) => termsOf(sentence, "negative"))).size;
    counts.found += found.size;
  }
  return counts;
}
