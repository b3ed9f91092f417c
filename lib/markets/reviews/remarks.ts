import { createOdds, type Odds, TRAINED_CONFIDENCE } from "./confidence.ts";
import { markGiven } from "./marks.ts";
import type { Reader } from "./reader.ts";
import { Signals } from "./signals.ts";
import { Surroundings } from "./surroundings.ts";

/** A sentence is quoted from this chance up. */
export const SURE = 0.6;
/** The log odds from which a complaint is one, though no opinion word is tied to the feature. */
const LIKELY = 0.3;
/** A sure complaint weighs up to this much more in its review, and a doubtful one as much less. */
const SWAY = 0.5;
/** The score of a remark whose side the reviewer has declared. */
const DECLARED = 3;
/** A score from which a remark clearly takes a side. */
const CLEARLY = 1;
/** Marks from the first share of full marks up are praise, and those up to the second are complaints. */
const [GOOD_MARK, BAD_MARK] = [0.7, 0.5];
/** What a mark, a heading and the best or worst rating add to the log odds that a sentence means what it seems to. A heading adds less in a story, which names many things that it doesn't judge. */
const ODDS = { mark: 3, heading: 2, inStory: 0.8, rating: 0.7, belied: -2 };

/** What is said at one mention of an opinion feature. */
export interface Remark {
  mention: number;
  /** The first and the last token of its sentence, or of the part that is in reach. */
  first: number;
  last: number;
  /** Above 0 is favourable. */
  score: number;
  /** The most that any one word says of it, either way. */
  loudest: number;
  partlyRead: boolean;
  /** The chance that its sentence does judge the feature in that way. */
  chance: number;
  /**
   * `declared` if the reviewer gave a mark, or put it among the pros or the cons. `incidental` if the sentence only
   * names the feature, and so is no complaint about it.
   */
  kind: "said" | "declared" | "incidental";
}

/** A need that a review mentions. Only an opinion has remarks. */
export interface Mentioned {
  need: number;
  remarks: Remark[];
}

/** Tells what a reader's latest review says at each mention, and how surely. */
export class Remarks {
  private readonly reader: Reader;
  private readonly around: Surroundings;
  private readonly signals: Signals;
  private readonly oddsOf: Odds;

  constructor(reader: Reader, weights = TRAINED_CONFIDENCE) {
    this.reader = reader;
    this.around = new Surroundings(reader);
    this.signals = new Signals(reader, this.around);
    this.oddsOf = createOdds(weights, reader, this.around);
  }

  /** In rising order. `stars` runs from -1 to 1, and is 0 without a rating. */
  byNeed(stars: number): Mentioned[] {
    const { reader } = this;
    const { mentions, opinionFeatures } = reader;
    const all: Mentioned[] = [];
    let weighed = false;
    for (let mention = 0; mention < mentions.count; mention++) {
      const need = mentions.targets[mention];
      const isOpinion = opinionFeatures[need] !== undefined;
      if (isOpinion && !weighed) reader.weigh();
      weighed ||= isOpinion;
      if (isOpinion && !this.around.survey(mention)) continue;
      let place = 0;
      while (place < all.length && all[place].need < need) place++;
      if (place < all.length && all[place].need === need) {
        if (isOpinion) all[place].remarks.push(this.remark(stars));
        continue;
      }
      for (let at = all.length; at > place; at--) all[at] = all[at - 1];
      all[place] = { need, remarks: isOpinion ? [this.remark(stars)] : [] };
    }
    return all;
  }

  private remark(stars: number): Remark {
    const { reader, signals } = this;
    const { mention, score } = this.around;
    const start = reader.mentions.starts[mention];
    const mark = markGiven(reader, start, reader.mentions.ends[mention]);
    if (mark !== undefined) {
      return this.made("declared", mark >= GOOD_MARK ? DECLARED : mark <= BAD_MARK ? -DECLARED : 0, ODDS.mark);
    }
    const heading = reader.headings.signs[start];
    if (heading !== 0) {
      signals.measure(heading);
      const opposed = heading * score < -CLEARLY && signals.tiedAgainst;
      // Among dislikes, praise may be a wish: "better pillows". Among likes, a complaint is never one.
      if (!opposed || (heading < 0 && !signals.contradicted)) {
        const odds =
          this.oddsOf(signals.values, heading) +
          (opposed ? 0 : signals.tied || signals.brief ? ODDS.heading : ODDS.inStory);
        return this.made("declared", heading * DECLARED, odds);
      }
    }
    const sign = score < 0 ? -1 : 1;
    signals.measure(sign);
    // One star makes a complaint likelier, but doesn't make one of a feature that is only named. Five all but rule that out.
    const agreement = signals.tied ? sign * stars : Math.min(0, 2 * sign * stars);
    // "Compact" stands in many a complaint, but is none. Nor is "breakfast is at eight".
    const belied = sign < 0 && (this.around.implied > 0 || signals.wordless) ? ODDS.belied : 0;
    const odds = this.oddsOf(signals.values, sign) + agreement * ODDS.rating + sign * heading + belied;
    if (sign > 0) return this.made(signals.incidental ? "incidental" : "said", score, odds);
    const kind = signals.incidental && odds < LIKELY ? "incidental" : "said";
    return this.made(kind, score * (1 + SWAY * Math.tanh(odds / 2)), odds);
  }

  private made(kind: Remark["kind"], score: number, odds: number): Remark {
    const { mention, first, last, loudest, partlyRead } = this.around;
    return { mention, first, last, score, loudest, partlyRead, chance: 1 / (1 + Math.exp(-odds)), kind };
  }
}
