import { ELSEWHERE, type Grammar, NEGATED, STATED, SUPPOSED, WISHED } from "./grammar.ts";
import { doubled, SPACE, type Tokeniser } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";
import { hashOfPair, PairFilter, UNKNOWN, WordTable } from "./word-table.ts";

/** Weights by the cue's name: "word", "!word" when negated, "two words" in a row, or "long~wait" for a near pair. */
export type CueWeights = Iterable<readonly [cue: string, weight: number]>;

const WORD = 0;
const NEGATED_WORD = 1;
const BIGRAM = 2;
const NEAR_PAIR = 3;
const PAIR_REACH = 3;
const POSITIVE_WORD = 1.5;
const NEGATIVE_WORD = 1.8;
const IDIOM = 2.2;
const HEDGED = 0.3;
const JUDGING = Role.OPINION | Role.IN_IDIOM;
const NOT_A_THING = Role.FUNCTION_WORD | Role.RELATIVE | Role.POSITIVE | Role.NEGATIVE | Role.IN_IDIOM;

/** What is left of a polarity in a mood: "not good" is bad, and "not bad" is good by less. */
export function inMood(polarity: number, mood: number): number {
  if (mood === NEGATED) return polarity * (polarity > 0 ? -1.4 : -1);
  if (mood === WISHED) return polarity * (polarity > 0 ? -0.6 : 0.5);
  if (mood === ELSEWHERE) return 0;
  return mood === SUPPOSED ? polarity * HEDGED : polarity;
}

/**
 * Scores each token of the latest text: above 0 is favourable. A score is what the lexicon and the rules give, plus
 * the learnt weights of the cues at that token.
 */
export class Cues {
  scores = new Float32Array(256);
  /** The part of each score that comes from the lexicon and the rules. */
  ruled = new Float32Array(256);
  /** When set, it hears of every cue, and cues without a weight are given ids too. This is how weights are learnt. */
  listener: ((token: number, cue: number, factor: number) => void) | undefined;

  private readonly tokens: Tokeniser;
  private readonly grammar: Grammar;
  private readonly table = new WordTable();
  private weights = new Float32Array(256);
  /** By word: the weight of its own cue. */
  private wordWeights = new Float32Array(256);
  private readonly pairs = new PairFilter();

  constructor(tokens: Tokeniser, grammar: Grammar) {
    this.tokens = tokens;
    this.grammar = grammar;
  }

  nameOf(cue: number): string {
    return this.table.spellings[cue];
  }

  addWeights(weights: CueWeights): void {
    for (const [name, weight] of weights) {
      const [word, other = UNKNOWN] = this.tokens.intern(name);
      const single = name.startsWith("!") ? NEGATED_WORD : WORD;
      const cue = this.find(other === UNKNOWN ? single : name.includes("~") ? NEAR_PAIR : BIGRAM, word, other, true);
      this.weights[cue] += weight;
      if (word >= this.wordWeights.length) this.wordWeights = doubled(this.wordWeights, word);
      if (other !== UNKNOWN) this.pairs.add(word, other);
      else if (single === WORD) this.wordWeights[word] = this.weights[cue];
    }
  }

  score(): void {
    const { count, words, gaps } = this.tokens;
    const { roles, moods } = this.grammar;
    const learning = this.listener !== undefined;
    if (count > this.scores.length) {
      this.scores = doubled(this.scores, count);
      this.ruled = doubled(this.ruled, count);
    }
    const { scores, ruled, wordWeights } = this;
    for (let at = 0; at < count; at++) {
      const word = words[at];
      const role = roles[at];
      const mood = moods[at];
      const excessive = at > 0 && roles[at - 1] & Role.TOO && gaps[at] === SPACE && isExcess(role);
      const rule = excessive || role & JUDGING ? inMood(excessive ? -IDIOM : this.polarityAt(at), mood) : 0;
      ruled[at] = rule;
      scores[at] = rule;
      if (word === UNKNOWN || role & Role.IN_IDIOM || excessive || mood === ELSEWHERE) continue;

      const factor = mood === STATED ? 1 : factorFor(role, mood);
      if (learning) this.add(at, WORD, word, UNKNOWN, factor);
      else if (word < wordWeights.length) scores[at] += wordWeights[word] * factor;
      if (mood === NEGATED) this.add(at, NEGATED_WORD, word, UNKNOWN, 1);
      if (gaps[at] === SPACE && this.mayPair(words[at - 1], word) && !(roles[at - 1] & Role.IN_IDIOM)) {
        this.add(at, BIGRAM, words[at - 1], word, moods[at - 1] === STATED ? 1 : factor);
      }
      if (role & Role.RELATIVE) this.addNearPairs(at, -inMood(-1, mood));
    }
  }

  private mayPair(word: number, other: number): boolean {
    return (
      (this.pairs.mayHold(word, other) === 1 || this.listener !== undefined) && word !== UNKNOWN && other !== UNKNOWN
    );
  }

  private polarityAt(at: number): number {
    const role = this.grammar.roles[at];
    if (role & Role.IN_IDIOM) return Math.trunc(this.grammar.idioms[at] / 2) * IDIOM;
    return role & Role.POSITIVE ? POSITIVE_WORD : role & Role.NEGATIVE ? -NEGATIVE_WORD : 0;
  }

  private addNearPairs(at: number, factor: number): void {
    const { count, words, gaps } = this.tokens;
    const { roles } = this.grammar;
    for (let step = -1; step <= 1; step += 2) {
      for (let other = at + step; other >= 0 && other < count && Math.abs(other - at) <= PAIR_REACH; other += step) {
        if (gaps[step > 0 ? other : other + 1] !== SPACE || roles[other] & (Role.JOINER | Role.CONTRAST)) break;
        if (this.mayPair(words[at], words[other]) && !(roles[other] & NOT_A_THING)) {
          this.add(at, NEAR_PAIR, words[at], words[other], factor);
        }
      }
    }
  }

  private add(at: number, kind: number, word: number, other: number, factor: number): void {
    const cue = this.find(kind, word, other, this.listener !== undefined);
    this.scores[at] += this.weights[cue] * factor;
    this.listener?.(at, cue, factor);
  }

  private find(kind: number, word: number, other: number, addCue: boolean): number {
    const second = word * 4 + kind;
    const first = hashOfPair(second, other);
    const known = this.table.find(first, second);
    if (known !== UNKNOWN || !addCue) return known;
    const { spellings } = this.tokens.table;
    const name = `${kind === NEGATED_WORD ? "!" : ""}${spellings[word]}${["", "", " ", "~"][kind]}${spellings[other]}`;
    const cue = this.table.add(first, second, name);
    if (cue === this.weights.length) this.weights = doubled(this.weights);
    return cue;
  }
}

/** What a mood does to a word's learnt weight. */
function factorFor(role: number, mood: number): number {
  if (role & Role.POSITIVE) return inMood(1, mood);
  if (role & Role.NEGATIVE) return -inMood(-1, mood);
  return mood === NEGATED ? -HEDGED : HEDGED;
}

/** "Too small" and "too easy to press" complain, but many reviewers write "too good" for "very good". */
function isExcess(role: number): boolean {
  if (role & Role.RELATIVE) return true;
  return (role & (Role.POSITIVE | Role.FUNCTION_WORD | Role.IN_IDIOM)) === 0;
}
