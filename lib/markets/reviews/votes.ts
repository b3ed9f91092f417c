import { NEGATED, STATED } from "./grammar.ts";
import { type Reader, squash } from "./reader.ts";
import * as Role from "./word-roles.ts";

export type FeatureWord = [feature: string, word: string, weight: number];

const FEWEST_VOTES = 3;
/** How much of the market's usual leaning is taken off a word's own. */
const USUAL_SHARE = 0.75;

interface Ballot {
  need: number;
  word: number;
  inFavour: number;
  against: number;
}

/**
 * Finds what a word such as "long" means for each feature, from the company it keeps: it agrees with the opinions
 * joined to it by "and", with the sentences around it and with the rating, and disagrees with those across a "but".
 */
export class Votes {
  private readonly reader: Reader;
  private readonly ballots = new Map<string, Ballot>();
  private readonly everyMention = { inFavour: 1, against: 1 };

  constructor(reader: Reader) {
    this.reader = reader;
  }

  collect(verdict: number): void {
    const { reader } = this;
    const { mentions, tokens, grammar } = reader;
    for (let mention = 0; mention < mentions.count; mention++) {
      const need = mentions.targets[mention];
      if (!reader.opinionFeatures[need] || mentions.polarities[mention] !== 0 || reader.isTopic(mention)) continue;
      const word = this.describing(mention);
      const company = this.companyOf(mention, word) + reader.neighbours(mention) / 2 + verdict;
      const vote = squash(word >= 0 && grammar.moods[word] === NEGATED ? -company : company);
      const side = vote > 0 ? "inFavour" : "against";
      this.everyMention[side] += Math.abs(vote);
      if (word < 0) continue;
      const key = `${need} ${tokens.words[word]}`;
      const ballot = this.ballots.get(key) ?? { need, word: tokens.words[word], inFavour: 0, against: 0 };
      ballot[side] += Math.abs(vote);
      this.ballots.set(key, ballot);
    }
  }

  result(): FeatureWord[] {
    const { tokens, opinionFeatures, grammar } = this.reader;
    // Where nearly every review is kind, a word in mostly kind company has shown little.
    const usual = Math.log(this.everyMention.inFavour / this.everyMention.against) * USUAL_SHARE;
    return [...this.ballots.values()].flatMap(({ need, word, inFavour, against }): FeatureWord[] => {
      const odds = Math.log((inFavour + 0.5) / (against + 0.5)) - usual;
      const doubt = Math.sqrt(1 / (inFavour + 1) + 1 / (against + 1));
      const role = grammar.rolesOf(word);
      const overrules = role & (odds > 0 ? Role.NEGATIVE : Role.POSITIVE);
      if (inFavour + against < FEWEST_VOTES || Math.abs(odds) < doubt * (overrules ? 3 : 1.5)) return [];
      if (role & (Role.NEGATIVE | Role.POSITIVE) && !overrules) return [];
      const weight = Math.round(squash(odds) * 160) / 100;
      return [[opinionFeatures[need]?.name ?? "", tokens.table.spellings[word], weight]];
    });
  }

  /** The relative word that describes a mention, or -1. */
  private describing(mention: number): number {
    const { reader } = this;
    const { roles, moods } = reader.grammar;
    let found = -1;
    let closest = 0.75;
    for (let at = reader.firstNear(mention), last = reader.lastNear(mention); at <= last; at++) {
      if (!(roles[at] & Role.RELATIVE) || roles[at] & Role.FUNCTION_WORD || (at > 0 && roles[at - 1] & Role.TOO))
        continue;
      const closeness = moods[at] === STATED || moods[at] === NEGATED ? reader.closeness(mention, at) : 0;
      if (closeness > closest) [found, closest] = [at, closeness];
    }
    return found;
  }

  private companyOf(mention: number, word: number): number {
    const { reader } = this;
    const { sides } = reader.grammar;
    const side = sides[reader.mentions.starts[mention]];
    let sum = 0;
    for (let at = reader.firstNear(mention), last = reader.lastNear(mention); at <= last; at++) {
      if (at !== word) sum += sides[at] === side ? reader.cues.ruled[at] : -reader.cues.ruled[at];
    }
    return sum;
  }
}
