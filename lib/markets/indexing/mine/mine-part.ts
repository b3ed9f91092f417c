import type { LanguageModel } from "../../../core/language-model.ts";
import { type Clause, encodePhrase, encodeText } from "../../reviews/encoding/clauses.ts";
import { createMiner, type MinedReview, type Review } from "../../reviews/index.ts";
import { WHOLE_VERDICT } from "../../reviews/miner.ts";
import { textsOf } from "../../reviews/review-text.ts";
import { GrowableArray } from "../growable-array.ts";
import { MAX_EXAMPLES } from "../limits.ts";
import { RemarkWriter, SIGNS } from "../themes/remark-writer.ts";
import { shorten } from "../wording.ts";
import { type MinedHeader, type MinedPart, OUTCOMES, type Outcome, openPart, openSetup, packMined } from "./parts.ts";
import { WordWriter } from "./review-words.ts";
import { SentenceWriter } from "./sentence-writer.ts";

function outcomeOf({ needs }: MinedReview, text: string): Outcome {
  if (text === "") return "empty-reviews";
  return needs.length === 0 ? "reviews-without-mentions" : "read";
}

/** Keeps encoded texts between builds, so that none is encoded twice. */
export interface EncodingStore {
  /** Those of the texts that it holds. */
  find(texts: ReadonlySet<string>): Promise<Map<string, Clause[]>>;
  keep(encoded: ReadonlyMap<string, Clause[]>): Promise<void>;
}

async function encodeAll(
  reviews: Review[],
  model: LanguageModel,
  store?: EncodingStore,
): Promise<Map<string, Clause[]>> {
  const texts = new Set(reviews.flatMap(textsOf).map(({ text }) => text));
  const encoded = (await store?.find(texts)) ?? new Map<string, Clause[]>();
  for (const text of texts) if (!encoded.has(text)) encoded.set(text, await encodeText(model, text));
  await store?.keep(encoded);
  return encoded;
}

/** The second stage: what each review of one part mentions, and in which sentences. */
export async function minePart(
  minerSetup: Uint8Array,
  partBytes: Uint8Array,
  model: LanguageModel,
  store?: EncodingStore,
): Promise<MinedPart<Uint8Array>> {
  const { spec, files } = openSetup(minerSetup);
  const part = openPart(partBytes, { files });
  const { number, first, rows, titles, texts, liked, disliked, ratings } = part;
  const reviews = texts.map((text, at) => ({
    text,
    title: titles[at],
    liked: liked[at],
    disliked: disliked[at],
    rating: ratings[at],
  }));
  const encoded = await encodeAll(reviews, model, store);
  const miner = await createMiner(spec, model);
  const sentences = new SentenceWriter();
  const remarks = new RemarkWriter((await encodePhrase(model, WHOLE_VERDICT)).topic);
  const words = new WordWriter();
  const outcomes = new Uint8Array(rows.length);
  const starts = new Uint32Array(rows.length + 1);
  const needs = new GrowableArray(Uint32Array);
  const signs = new GrowableArray(Int16Array);
  const examples: MinedHeader["examples"] = {};

  for (const [at, text] of texts.entries()) {
    const review = await miner.mine(reviews[at], async (text) => encoded.get(text) as Clause[]);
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
    remarks.add(review.remarks, sentences.add(review.language, opinions, [titles[at], text, liked[at], disliked[at]]));
    words.add([titles[at], text, liked[at], disliked[at]].filter(Boolean));
    starts[at + 1] = needs.length;
  }
  const arrays = {
    outcomes,
    starts,
    needs: needs.finish(),
    signs: signs.finish(),
    ...sentences.finish(),
    ...remarks.finish(),
    ...words.finish(),
  };
  return { mentions: packMined({ number, first, examples }, arrays), vectors: remarks.vectors() };
}
