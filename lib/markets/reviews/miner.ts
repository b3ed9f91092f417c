import { evidenceFor } from "./evidence.ts";
import { Reader, squash } from "./reader.ts";
import { type Need, needsOf, type ReviewSpec } from "./spec.ts";
import type { MinedReview, Opinion, Review } from "./types.ts";
import { TRAINED_WEIGHTS } from "./weights.ts";

/** How much the sentences next to a mention count, and the review as a whole. */
const NEIGHBOURS = 0.2;
const TONE = 0.9;
const MOST_PER_MENTION = 3;
/** Reviewers soften complaints and repeat praise. */
const COMPLAINT = 1.8;
/** Most opinions in reviews are favourable. */
const BENEFIT_OF_DOUBT = 0.25;
/** A mention is neutral if it is fainter than the first in all, and has no word as loud as the second. */
const FAINTEST_OPINION = 0.8;
const FAINTEST_WORD = 0.5;
/** Whoever writes under a topic means to judge it, so there a fainter leaning counts. */
const FAINTEST_UNDER_TOPIC = 0.1;

export interface Miner {
  readonly needs: readonly Need[];
  mine(review: Review): MinedReview;
}

/** What one review has said of a need so far. */
interface Tally {
  review: number;
  hasTopic: boolean;
  /** Whether something other than a topic has named the need. */
  named: boolean;
  score: number;
  best: number;
  bestMention: number;
  worst: number;
  worstMention: number;
}

export function createMiner(spec: ReviewSpec): Miner {
  const reader = new Reader(spec, [TRAINED_WEIGHTS]);
  const { mentions, opinionFeatures } = reader;
  const needs = needsOf(spec);
  const tallies = needs.map(
    (): Tally => ({
      review: 0,
      hasTopic: false,
      named: false,
      score: 0,
      best: 0,
      bestMention: 0,
      worst: 0,
      worstMention: 0,
    }),
  );
  let review = 0;

  function count(tally: Tally, mention: number, fresh: boolean): void {
    const topic = reader.isTopic(mention);
    if (fresh) tally.hasTopic = tally.named = false;
    tally.hasTopic ||= topic;
    // A topic stands in for a name that the text leaves out, so it gives way to any other mention.
    if (topic && tally.named) return;
    const first = topic ? fresh : !tally.named;
    tally.named ||= !topic;
    const said = reader.judge(mention);
    const score = squash((said + NEIGHBOURS * reader.neighbours(mention)) / MOST_PER_MENTION) * MOST_PER_MENTION;
    tally.score = (first ? 0 : tally.score) + (score < 0 ? score * COMPLAINT : score);
    if (first || said > tally.best) {
      tally.best = said;
      tally.bestMention = mention;
    }
    if (first || said < tally.worst) {
      tally.worst = said;
      tally.worstMention = mention;
    }
  }

  function opinionOf(need: number): Opinion {
    const { hasTopic, score, best, bestMention, worst, worstMention } = tallies[need];
    const heard = score + TONE * reader.tone();
    const net = heard + BENEFIT_OF_DOUBT;
    const silent =
      Math.abs(heard) < (heard < 0 ? COMPLAINT : 1) * (hasTopic ? FAINTEST_UNDER_TOPIC : FAINTEST_OPINION) &&
      Math.max(reader.loudest(bestMention), reader.loudest(worstMention)) < FAINTEST_WORD;
    const polarity = silent ? "neutral" : net > 0 ? "positive" : "negative";
    const { sentence, clarity } = evidenceFor(reader, net < 0 ? worstMention : bestMention, Math.sign(net));
    const confidence =
      polarity === "neutral" ? 0 : squash(Math.max(0, net < 0 ? -worst : best) / MOST_PER_MENTION) * clarity;
    return { feature: needs[need].feature, need, polarity, sentence, confidence, sure: confidence > 0 };
  }

  function mine({ text, title, liked, disliked }: Review): MinedReview {
    const whole = [text, liked && `Pros: ${liked}`, disliked && `Cons: ${disliked}`].filter(Boolean).join("\n");
    if (!reader.read(whole, title)) return { language: "und", read: false, needs: [], opinions: [] };
    review++;
    const mentioned: number[] = [];
    let weighed = false;
    for (let mention = 0; mention < mentions.count; mention++) {
      const need = mentions.targets[mention];
      const tally = tallies[need];
      const first = tally.review !== review;
      if (opinionFeatures[need]) {
        if (!weighed) reader.weigh();
        weighed = true;
        if (!reader.stands(mention)) continue;
        count(tally, mention, first);
      }
      if (first) mentioned.push(need);
      tally.review = review;
    }
    mentioned.sort((a, b) => a - b);
    const opinions: Opinion[] = [];
    for (const need of mentioned) if (opinionFeatures[need]) opinions.push(opinionOf(need));
    return { language: "en", read: true, needs: mentioned, opinions };
  }

  return { needs, mine };
}
