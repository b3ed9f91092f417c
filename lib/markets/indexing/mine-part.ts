import { createMiner, type MinedReview, type Miner, type ReviewSpec } from "../reviews/index.ts";
import { Growing } from "./growing.ts";
import { MAX_EXAMPLES } from "./limits.ts";
import { type MinedHeader, OUTCOMES, type Outcome, openPart, openSetup, packMined } from "./parts.ts";
import { WordWriter } from "./review-words.ts";
import { SentenceWriter } from "./sentence-writer.ts";
import { shorten } from "./wording.ts";

const SIGNS = { positive: 1, negative: -1, neutral: 0 };

function outcomeOf({ read, needs }: MinedReview, text: string): Outcome {
  if (text === "") return "empty-reviews";
  if (!read) return "reviews-not-in-english";
  return needs.length === 0 ? "reviews-without-mentions" : "read";
}

let latest: { spec: string; miner: Miner } | undefined;

/** Making a miner takes as long as reading a few thousand reviews, and a function is mostly given one market's parts. */
function minerFor(spec: ReviewSpec): Miner {
  const written = JSON.stringify(spec);
  if (latest?.spec !== written) latest = { spec: written, miner: createMiner(spec) };
  return latest.miner;
}

/** The second stage: what each review of one part mentions, and in which sentences. */
export function minePart(minerSetup: Uint8Array, partBytes: Uint8Array): Uint8Array {
  const { spec, files } = openSetup(minerSetup);
  const part = openPart(partBytes, { files });
  const { number, first, rows, titles, texts, liked, disliked, ratings } = part;
  const miner = minerFor(spec);
  const sentences = new SentenceWriter();
  const words = new WordWriter();
  const outcomes = new Uint8Array(rows.length);
  const starts = new Uint32Array(rows.length + 1);
  const needs = new Growing(Uint32Array);
  const signs = new Growing(Int16Array);
  const examples: MinedHeader["examples"] = {};

  for (const [at, text] of texts.entries()) {
    const review = miner.mine({
      text,
      title: titles[at],
      liked: liked[at],
      disliked: disliked[at],
      rating: ratings[at],
    });
    const outcome = outcomeOf(review, text || titles[at] || liked[at] || disliked[at]);
    outcomes[at] = OUTCOMES.indexOf(outcome);
    if (outcome !== "read") {
      examples[outcome] ??= [];
      if (examples[outcome].length < MAX_EXAMPLES)
        examples[outcome].push({ file: part.files[at], row: rows[at], text: shorten(text) });
    }
    const opinions = review.needs.map((need) => review.opinions.find((found) => found.need === need));
    for (const need of review.needs) needs.push(need);
    for (const opinion of opinions) signs.push(SIGNS[opinion?.polarity ?? "neutral"]);
    sentences.add(review.language, opinions, [titles[at], text, liked[at], disliked[at]]);
    words.add([titles[at], text, liked[at], disliked[at]].filter(Boolean));
    starts[at + 1] = needs.length;
  }
  const arrays = {
    outcomes,
    starts,
    needs: needs.finish(),
    signs: signs.finish(),
    ...sentences.finish(),
    ...words.finish(),
  };
  return packMined({ number, first, examples }, arrays);
}
