import type { MinedLine } from "../../../lib/clients/command/mine-file.ts";
import type { LabelledSet } from "./labelled-sets.ts";

export interface Scores {
  /** Over (review, topic, praise or complaint). Where a review has both, either is right. */
  f1: number;
  /** The share of quoted complaints that overlap a labelled complaint about that topic. */
  right: number;
  /** The share of labelled (review, topic) complaints that get a right quote. */
  quoted: number;
}

/** Scores what `compset mine --explain` printed for the reviews of some sets, taken together. */
export function scoresOf(sets: readonly LabelledSet[], lines: readonly MinedLine[]): Scores {
  const count = { given: 0, found: 0, labelled: 0, quotes: 0, right: 0, complaints: 0 };
  const reviews = sets.flatMap(({ reviews, topics }) => reviews.map((review) => ({ ...review, topics })));
  for (const [at, { text, labels, topics }] of reviews.entries()) {
    for (const topic of Object.keys(topics)) {
      const gold = labels.filter((label) => label.topic === topic && /^(?:positive|negative)$/.test(label.polarity));
      const complaints = gold.filter(({ polarity }) => polarity === "negative");
      const [said = "neutral", quote] = [
        lines[at].opinions[topic],
        lines[at].sentences?.[topic]?.replace(/^…|…$/g, ""),
      ];
      count.labelled += Number(gold.length > 0);
      count.complaints += Number(complaints.length > 0);
      count.given += Number(said !== "neutral");
      count.found += Number(gold.some(({ polarity }) => polarity === said));
      if (said !== "negative" || !quote) continue;
      // The command closes up white space, so the quote is looked for with any.
      const place = new RegExp(quote.replace(/[^\p{L}\p{N}\s]/gu, ".").replace(/\s+/g, "\\s*"), "su").exec(text);
      count.quotes++;
      count.right += Number(
        complaints.some(({ start, end }) => place && place.index < end && place.index + place[0].length > start),
      );
    }
  }
  return {
    f1: (2 * count.found) / (count.given + count.labelled),
    right: count.right / count.quotes,
    quoted: count.right / count.complaints,
  };
}
