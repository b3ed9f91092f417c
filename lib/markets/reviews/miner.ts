import { type ConfidenceWeights, TRAINED_CONFIDENCE } from "./confidence.ts";
import type { CueWeights } from "./cues.ts";
import { evidenceFor } from "./evidence.ts";
import { Reader, squash } from "./reader.ts";
import { type Mentioned, type Remark, Remarks, SURE } from "./remarks.ts";
import { needsOf, type ReviewSpec, type SpokenNeed } from "./spec.ts";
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
/** A mention is neutral if it is fainter than the first in all, and has no word as loud as the second. */
const FAINTEST_OPINION = 0.55;
const FAINTEST_WORD = 0.5;
/** A fainter leaning counts under a topic, which is there to be judged, and where an opinion may have gone unread. */
const FAINTEST_LEANING = 0.1;

export interface Miner {
  readonly needs: readonly SpokenNeed[];
  mine(review: Review): MinedReview;
}

export interface Model {
  cues: CueWeights;
  confidence: ConfidenceWeights;
}

/** The chance that a remark shows an opinion on one side. */
const chanceOf = ({ score, chance, kind }: Remark, sign: number): number =>
  score * sign > 0 && kind !== "incidental" ? chance : 0;

/** `model` is for training, which must try weights that have not seen the sentences. */
export function createMiner(
  spec: ReviewSpec,
  model: Model = { cues: TRAINED_WEIGHTS, confidence: TRAINED_CONFIDENCE },
): Miner {
  const reader = new Reader(spec, model.cues);
  const { mentions, grammar } = reader;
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
    let mixed = false;
    for (const { mention, score } of remarks) mixed ||= score * remarks[0].score < 0 || reader.isTopic(mention);
    if (!mixed) return remarks;
    // A topic stands in for a name that the text leaves out, so it gives way to any other mention.
    const named = remarks.filter(({ mention, kind }) => kind === "declared" || !reader.isTopic(mention));
    return (named.length > 0 ? named : remarks).filter(
      (remark, at, all) => !isConceded(remark, all[at + 1]) && !isConceded(remark, all[at - 1]),
    );
  }

  function opinionOf({ need, remarks: all }: Mentioned, stars: number): Opinion {
    const remarks = deciding(all);
    let underTopic = false;
    for (const { mention } of all) underTopic ||= reader.isTopic(mention);
    let heard = TONE * reader.tone();
    let loudest = 0;
    let incidental = !underTopic;
    for (const remark of remarks) {
      const said = remark.score + NEIGHBOURS * reader.neighbours(remark.mention);
      const score = squash(said / MOST_PER_MENTION) * MOST_PER_MENTION;
      heard += score < 0 ? score * COMPLAINT : score;
      loudest = Math.max(loudest, remark.loudest);
      incidental &&= remark.kind === "incidental";
    }
    const sign = heard + RATING * stars >= 0 ? 1 : -1;
    let clearest = remarks[0];
    for (const remark of remarks) if (chanceOf(remark, sign) > chanceOf(clearest, sign)) clearest = remark;
    const chance = chanceOf(clearest, sign);

    const faintest =
      (heard < 0 ? COMPLAINT : 1) * (underTopic || clearest.partlyRead ? FAINTEST_LEANING : FAINTEST_OPINION);
    const faint = Math.abs(heard) < faintest && loudest < FAINTEST_WORD;
    const silent =
      clearest.kind === "declared" ? clearest.score === 0 : faint || (incidental && (sign < 0 || stars < 0));
    const { sentence, clarity } = evidenceFor(reader, clearest, sign);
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
    const mined: MinedReview = { language, read, needs: [], opinions: [] };
    if (!read) return mined;
    const stars = review.rating === undefined || Number.isNaN(review.rating) ? 0 : 2 * review.rating - 1;
    for (const mentioned of finder.byNeed(stars)) {
      mined.needs.push(mentioned.need);
      if (mentioned.remarks.length > 0) mined.opinions.push(opinionOf(mentioned, stars));
    }
    return mined;
  }

  return { needs, mine };
}
