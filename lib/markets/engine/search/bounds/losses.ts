import { CODES, type SketchArrays } from "../build/sketch.ts";
import type { SegmentArrays } from "../scoring/prefix-tree.ts";
import type { Scorer } from "../scoring/scorer.ts";

/** `sharpen` groups a need's segments by 1/α: exactly 1, up to 2, up to 3, and so on, with the last group open. */
const GROUPS = 6;
/** Near rivals fall short least on the needs with most at stake, so `sharpen` scales α by this power of the stake. */
const STAKE_POWER = -0.3;

/**
 * A lower bound on an item's loss, which is the target's reach less their overlap, as a sum over the sketch's columns.
 *
 * Let w be what the target covers of a segment, and r the part of the target's value that an item matches on a need.
 * The item loses w × (1 − Π r) there. For weights α that sum to 1, the inequality of the means gives
 *
 *   1 − Π r  ≥  Σ α × (1 − r^(1/α))
 *
 * which has one term for each need. It is closest when α follows the shortfalls, so α is the need's usual shortfall
 * over the sum of those of the segment. A term is convex in 1/α, so over any group of a need's segments it may be taken
 * at their mean 1/α. What is left is a table of 16 losses for each column, whatever the number of segments.
 */
export class Losses {
  /** The input, by sketched need and code: the most that r can be. */
  readonly matched: Float64Array;
  /** The input, by need: the mean of 1 − r, or a guess at it. It is 0 only if r is 1 under every code. */
  readonly shortfalls: Float64Array;
  /** By column and code: the term of the sum, and the loss that is certain whatever the other columns hold. */
  readonly terms: Float64Array;
  readonly certain: Float64Array;
  private readonly sketch: SketchArrays;
  private readonly logsOfMatched: Float64Array;
  private stakes: Float64Array = new Float64Array();

  constructor(sketch: SketchArrays, columnCount: number, needCount: number) {
    this.sketch = sketch;
    this.matched = new Float64Array(sketch.ceilings.length);
    this.logsOfMatched = new Float64Array(sketch.ceilings.length);
    this.shortfalls = new Float64Array(needCount);
    this.terms = new Float64Array(columnCount * CODES);
    this.certain = new Float64Array(columnCount * CODES);
  }

  /** Takes all of a need's segments as one group, which one walk of the prefix tree can weigh. */
  outline(values: Float64Array, scorer: Scorer): void {
    const { shortfalls, matched, certain } = this;
    const { sketchedNeeds, sketchColumns } = this.sketch;
    const { stakes, spreads } = scorer.weigh(values, shortfalls);
    this.stakes = stakes;
    this.terms.fill(0);
    certain.fill(0);
    this.logsOfMatched.fill(0);
    for (let index = 0; index < sketchedNeeds.length; index++) {
      const need = sketchedNeeds[index];
      if (stakes[need] === 0 || shortfalls[need] === 0) continue;
      for (let code = 0, cell = sketchColumns[index] * CODES; code < CODES; code++, cell++) {
        const part = matched[index * CODES + code];
        this.logsOfMatched[index * CODES + code] = part < 1 ? Math.log(part) : 0;
        certain[cell] = Math.max(certain[cell], stakes[need] * (1 - part));
      }
      this.addTerms(index, stakes[need], spreads[need] / shortfalls[need]);
    }
  }

  /** Redoes the terms in several groups, given each segment's w. That halves what passes, but reads every segment. */
  sharpen({ segmentStarts, segmentNeeds }: SegmentArrays, parts: Float64Array): void {
    const weights = this.shortfalls.map((shortfall, need) => shortfall * (this.stakes[need] || 1) ** STAKE_POWER);
    const stakes = new Float64Array(weights.length * GROUPS);
    const powers = new Float64Array(weights.length * GROUPS);
    for (let segment = 0; segment < parts.length; segment++) {
      if (parts[segment] === 0) continue;
      const end = segmentStarts[segment + 1];
      let total = 0;
      for (let at = segmentStarts[segment]; at < end; at++) total += weights[segmentNeeds[at]];
      for (let at = segmentStarts[segment]; at < end; at++) {
        const need = segmentNeeds[at];
        if (weights[need] === 0) continue;
        const power = total / weights[need];
        const group = need * GROUPS + Math.min(GROUPS, Math.ceil(power)) - 1;
        stakes[group] += parts[segment];
        powers[group] += parts[segment] * power;
      }
    }
    this.terms.fill(0);
    this.sketch.sketchedNeeds.forEach((need, index) => {
      for (let group = need * GROUPS; group < (need + 1) * GROUPS; group++) {
        if (stakes[group] > 0) this.addTerms(index, stakes[group], powers[group] / stakes[group]);
      }
    });
  }

  private addTerms(index: number, stake: number, meanPower: number): void {
    const power = Math.max(1, meanPower);
    for (let code = 0, cell = this.sketch.sketchColumns[index] * CODES; code < CODES; code++, cell++) {
      const log = this.logsOfMatched[index * CODES + code];
      if (log < 0) this.terms[cell] += (stake * (1 - Math.exp(log * power))) / power;
    }
  }
}
