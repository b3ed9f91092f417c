import { createOdds, TRAINED_CONFIDENCE } from "./confidence.ts";
import { markGiven } from "./marks.ts";
import type { Reader } from "./reader.ts";
import { Signals } from "./signals.ts";

/** A sentence is quoted from this chance up. */
export const SURE = 0.55;
/** The score of a remark whose side the reviewer has declared. */
const DECLARED = 3;
/** Marks from the first share of full marks up are praise, and those up to the second are complaints. */
const [GOOD_MARK, BAD_MARK] = [0.7, 0.5];
/** What a mark, a heading and the best or worst rating add to the log odds that a sentence means what it seems to. */
const ODDS = { mark: 3, heading: 2, rating: 0.7 };

const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));

/** What is said at one mention of an opinion feature. */
export interface Remark {
  mention: number;
  /** Above 0 is favourable. */
  score: number;
  /** The chance that its sentence does judge the feature in that way. */
  chance: number;
  /** The reviewer gave a mark, or put it among the pros or the cons. */
  declared?: boolean;
  /** The sentence only names the feature, and so is no complaint about it. */
  incidental?: boolean;
}

/** Tells what a reader's latest review says at each mention, and how surely. */
export class Remarks {
  private readonly reader: Reader;
  private readonly signals: Signals;
  private readonly oddsOf: ReturnType<typeof createOdds>;

  constructor(reader: Reader, weights = TRAINED_CONFIDENCE) {
    this.reader = reader;
    this.signals = new Signals(reader);
    this.oddsOf = createOdds(weights);
  }

  /** Every need that is mentioned, with its remarks if it is an opinion. `stars` runs from -1 to 1: 0 without a rating. */
  byNeed(stars: number): Map<number, Remark[]> {
    const { reader } = this;
    const { mentions, opinionFeatures } = reader;
    const remarks = new Map<number, Remark[]>();
    let weighed = false;
    for (let mention = 0; mention < mentions.count; mention++) {
      const need = mentions.targets[mention];
      const made = remarks.get(need) ?? [];
      if (opinionFeatures[need]) {
        if (!weighed) reader.weigh();
        weighed = true;
        if (!reader.stands(mention)) continue;
        made.push(this.remarkAt(mention, stars));
      }
      remarks.set(need, made);
    }
    return remarks;
  }

  private remarkAt(mention: number, stars: number): Remark {
    const { reader, signals } = this;
    const start = reader.mentions.starts[mention];
    const mark = markGiven(reader.tokens, start, reader.mentions.ends[mention]);
    if (mark !== undefined) {
      const sign = mark >= GOOD_MARK ? 1 : mark <= BAD_MARK ? -1 : 0;
      return { mention, score: sign * DECLARED, chance: logistic(ODDS.mark), declared: true };
    }
    const said = reader.judge(mention);
    const heading = reader.headings.signs[start];
    if (heading !== 0) {
      signals.measure(mention, heading, heading * Math.max(0, heading * said));
      if (heading * said >= 0 || !signals.contradicted) {
        const chance = logistic(this.oddsOf(signals.values, heading) + ODDS.heading);
        return { mention, score: heading * DECLARED, chance, declared: true };
      }
    }
    const sign = said < 0 ? -1 : 1;
    signals.measure(mention, sign, said);
    const chance = logistic(this.oddsOf(signals.values, sign) + sign * (stars * ODDS.rating + heading));
    return { mention, score: said, chance, incidental: signals.incidental };
  }
}
