import { Cues, type CueWeights } from "./cues.ts";
import { Grammar } from "./grammar.ts";
import { Headings } from "./headings.ts";
import { Interpreter, type Language } from "./interpreter.ts";
import { createNeedMatcher } from "./mentions.ts";
import type { PhraseMatcher } from "./phrases.ts";
import { type ReviewText, textOf } from "./review-text.ts";
import { OtherSenses } from "./senses.ts";
import type { FeatureSpec, ReviewSpec } from "./spec.ts";
import { doubled, FULL_STOP, SPACE, Tokeniser } from "./tokeniser.ts";
import type { Review } from "./types.ts";
import * as Role from "./word-roles.ts";

/** Reads one review at a time: finds its mentions, and scores its words. */
export class Reader {
  readonly tokens = new Tokeniser();
  readonly grammar = new Grammar(this.tokens);
  readonly cues = new Cues(this.tokens, this.grammar);
  readonly headings = new Headings(this.tokens, this.grammar);
  readonly mentions: PhraseMatcher;
  readonly otherSenses: OtherSenses;
  /** For each need, its feature if that is an opinion. */
  readonly opinionFeatures: (FeatureSpec | undefined)[];

  private readonly interpreter: Interpreter;
  /** For a token inside an implicit mention, such as "dirty", that mention's need. Otherwise -1. */
  owners = new Int32Array(256);
  /** For each clause, whether it holds an opinion. */
  judging = new Uint8Array(256);
  private sentenceScores = new Float32Array(256);
  private topics = new Uint8Array(64);
  private review: ReviewText = textOf({});
  private sentenceCount = 0;
  private total = 0;

  constructor(spec: ReviewSpec, weights: CueWeights) {
    this.cues.addWeights(weights);
    this.interpreter = new Interpreter(this.tokens, spec);
    this.mentions = createNeedMatcher(spec, this.tokens);
    this.opinionFeatures = spec.features.flatMap((feature) => [
      feature.opinion ? feature : undefined,
      ...feature.values.map(() => undefined),
    ]);
    this.otherSenses = new OtherSenses(this.opinionFeatures, this.tokens, this.grammar);
  }

  /** Finds a review's mentions, if it is in a language that can be read. With `addWords`, every word gets an id. */
  read(review: Review, addWords = false): Language {
    this.review = textOf(review);
    const language = this.interpreter.read(this.review.text, addWords);
    if (language.read) this.mentions.match();
    return language;
  }

  /** Scores the words of the review just read. */
  weigh(): void {
    const { text, likedFrom } = this.review;
    // Some exports strip all punctuation from the answers.
    const unpunctuated = likedFrom < text.length && !/[.,]/.test(text.slice(likedFrom));
    this.grammar.parse(unpunctuated ? this.tokens.firstFrom(likedFrom) : this.tokens.count);
    this.headings.mark(this.review);
    this.cues.score();
    this.otherSenses.forget();
    this.markTopics();
    this.sumSentences();
    const { mentions } = this;
    for (let at = 0; at < mentions.count; at++) {
      if (mentions.polarities[at] === 0) continue;
      const { starts, ends, targets } = mentions;
      for (let token = starts[at]; token < ends[at]; token++) this.owners[token] = targets[at];
      this.judging[this.grammar.clauses[starts[at]]] = 1;
    }
  }

  private sumSentences(): void {
    const { count } = this.tokens;
    const { sentences, clauses } = this.grammar;
    const { scores, ruled } = this.cues;
    if (count > this.owners.length) {
      this.owners = doubled(this.owners, count);
      this.judging = doubled(this.judging, count);
      this.sentenceScores = doubled(this.sentenceScores, count);
    }
    const { owners, judging, sentenceScores } = this;
    this.sentenceCount = this.total = 0;
    let sum = 0;
    for (let at = 0; at < count; at++) {
      owners[at] = -1;
      // No clause has a higher number than its first token.
      judging[at] = 0;
      if (ruled[at] !== 0) judging[clauses[at]] = 1;
      sum += scores[at];
      if (at + 1 < count && sentences[at + 1] === sentences[at]) continue;
      sentenceScores[this.sentenceCount++] = squash(sum / 2);
      this.total += squash(sum / 2);
      sum = 0;
    }
  }

  /** A topic is a feature's bare name as a title or a sentence. The next sentence is about it: "Battery. It died." */
  isTopic(mention: number): boolean {
    return this.topics[mention] === 1;
  }

  private markTopics(): void {
    const { mentions, cues } = this;
    const { roles } = this.grammar;
    const { count, gaps } = this.tokens;
    if (mentions.count > this.topics.length) this.topics = doubled(this.topics, mentions.count);
    for (let at = 0; at < mentions.count; at++) {
      const end = mentions.ends[at];
      let start = mentions.starts[at];
      if (gaps[start] === SPACE && roles[start - 1] & Role.SUBJECT) start--;
      const alone = gaps[start] === FULL_STOP && end < count && gaps[end] === FULL_STOP;
      const bare = alone && mentions.polarities[at] === 0 && !cues.ruled.subarray(start, end).some(Boolean);
      // An entry in a list of pros is no topic of the next one, or of the cons.
      const topic = bare && this.headings.signs[start] === 0 && !this.headings.isHeading(end);
      this.topics[at] = Number(topic);
      if (topic) cues.scores.fill(0, start, end);
    }
  }

  /** The tone of the sentences on either side of a mention's, from -2 to 2. */
  neighbours(mention: number): number {
    const sentence = this.grammar.sentences[this.mentions.starts[mention]];
    const before = sentence > 0 ? this.sentenceScores[sentence - 1] : 0;
    return before + (sentence + 1 < this.sentenceCount ? this.sentenceScores[sentence + 1] : 0);
  }

  /** The tone of the whole review, from -1 to 1. */
  tone(): number {
    return this.total / (this.sentenceCount + 1);
  }
}

/** Keeps a score's sign and brings it within (-1, 1), so that one gushing sentence doesn't outvote several. */
export function squash(score: number): number {
  return score / Math.sqrt(1 + score * score);
}
