import { type ConfidenceWeights, TRAINED_CONFIDENCE } from "./confidence.ts";
import type { CueWeights } from "./cues.ts";
import { evidenceFor } from "./evidence.ts";
import { Reader, squash } from "./reader.ts";
import { type Remark, Remarks, SURE } from "./remarks.ts";
import { type Need, needsOf, type ReviewSpec } from "./spec.ts";
import type { MinedReview, Opinion, Review } from "./types.ts";
import { TRAINED_WEIGHTS } from "./weights.ts";
import * as Role from "./word-roles.ts";

/** How much the sentences next to a mention count, the review as a whole, and its rating. */
const NEIGHBOURS = 0.2;
const TONE = 0.9;
const RATING = 0.6;
const MOST_PER_MENTION = 3;
/** Reviewers soften complaints and repeat praise. */
const COMPLAINT = 1.8;
/** Up to this share of a remark is taken off if it is doubtful, or added if it is sure. */
const DOUBT = 0.5;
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

export interface Model {
  cues: CueWeights;
  confidence: ConfidenceWeights;
}

/** `model` is for training, which must try weights that have not seen the sentences. */
export function createMiner(
  spec: ReviewSpec,
  model: Model = { cues: TRAINED_WEIGHTS, confidence: TRAINED_CONFIDENCE },
): Miner {
  const reader = new Reader(spec, model.cues);
  const { mentions, opinionFeatures, grammar } = reader;
  const finder = new Remarks(reader, model.confidence);
  const needs = needsOf(spec);

  /** In "dear, but worth it" and "worth it, though dear", one remark only prepares the way for the other. */
  function isConceded(remark: Remark, other: Remark | undefined): boolean {
    if (!other || other.score * remark.score >= 0 || other.chance < remark.chance / 2) return false;
    const [here, there] = [mentions.starts[remark.mention], mentions.starts[other.mention]];
    const { sentences, sides, roles } = grammar;
    if (sentences[here] !== sentences[there] || sides[here] === sides[there]) return false;
    let turn = Math.max(here, there);
    while (sides[turn - 1] === sides[turn]) turn--;
    return roles[turn] & Role.CONCESSION ? here > there : here < there;
  }

  function deciding(remarks: Remark[]): Remark[] {
    if (remarks.length === 1) return remarks;
    // A topic stands in for a name that the text leaves out, so it gives way to any other mention.
    const named = remarks.filter(({ mention, declared }) => declared || !reader.isTopic(mention));
    return (named.length > 0 ? named : remarks).filter(
      (remark, at, all) => !isConceded(remark, all[at + 1]) && !isConceded(remark, all[at - 1]),
    );
  }

  function opinionOf(need: number, all: Remark[], stars: number): Opinion {
    const remarks = deciding(all);
    const underTopic = all.some(({ mention }) => reader.isTopic(mention));
    let heard = TONE * reader.tone() + RATING * stars;
    for (const { mention, score: said, chance } of remarks) {
      const score = squash((said + NEIGHBOURS * reader.neighbours(mention)) / MOST_PER_MENTION) * MOST_PER_MENTION;
      heard += (score < 0 ? score * COMPLAINT : score) * (1 - DOUBT + 2 * DOUBT * chance);
    }
    const sign = heard + BENEFIT_OF_DOUBT > 0 ? 1 : -1;
    const chanceOf = ({ score, chance, incidental }: Remark) => (score * sign > 0 && !incidental ? chance : 0);
    const clearest = remarks.reduce((best, remark) => (chanceOf(remark) > chanceOf(best) ? remark : best));
    const chance = chanceOf(clearest);

    const faint =
      Math.abs(heard) < (heard < 0 ? COMPLAINT : 1) * (underTopic ? FAINTEST_UNDER_TOPIC : FAINTEST_OPINION);
    const silent = clearest.declared
      ? clearest.score === 0
      : (sign < 0 && !underTopic && remarks.every(({ incidental }) => incidental)) ||
        (faint && remarks.every(({ mention }) => reader.loudest(mention) < FAINTEST_WORD));
    const { sentence, clarity } = evidenceFor(reader, clearest.mention, sign);
    return {
      feature: needs[need].feature,
      need,
      polarity: silent ? "neutral" : sign > 0 ? "positive" : "negative",
      sentence,
      confidence: silent ? 0 : chance * clarity,
      sure: !silent && chance >= SURE,
    };
  }

  function mine(review: Review): MinedReview {
    const { code: language, read } = reader.read(review);
    if (!read) return { language, read, needs: [], opinions: [] };
    const stars = review.rating === undefined || Number.isNaN(review.rating) ? 0 : 2 * review.rating - 1;
    const remarks = finder.byNeed(stars);
    const mentioned = [...remarks.keys()].sort((a, b) => a - b);
    const opinions: Opinion[] = [];
    for (const need of mentioned) {
      if (opinionFeatures[need]) opinions.push(opinionOf(need, remarks.get(need) as Remark[], stars));
    }
    return { language, read, needs: mentioned, opinions };
  }

  return { needs, mine };
}
