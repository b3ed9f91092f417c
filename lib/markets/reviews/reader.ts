import { Cues, type CueWeights, inMood } from "./cues.ts";
import { ELSEWHERE, Grammar } from "./grammar.ts";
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

/** Opinion words further than this many tokens from a mention are not about it. */
const REACH = 30;
/** At this distance, about seven words of one clause, an opinion word counts half. */
const HALF_DISTANCE = 14;
const FEATURE_WORD = 2;
/** How much other clauses count where a mention's own holds an opinion: "dirty bathroom, great location". */
const OTHER_CLAUSE = 0.3;
const CONTRAST = 0.3;
/** How much each word of the sentence under a topic counts towards it. */
const UNDER_TOPIC = 0.7;
const FAINTEST_HINT = 1.1;

/** Reads one review at a time, and scores what it says at each mention of a feature. */
export class Reader {
  readonly tokens = new Tokeniser();
  readonly grammar = new Grammar(this.tokens);
  readonly cues = new Cues(this.tokens, this.grammar);
  readonly headings = new Headings(this.tokens, this.grammar);
  readonly mentions: PhraseMatcher;
  /** For each need, its feature if that is an opinion. */
  readonly opinionFeatures: (FeatureSpec | undefined)[];

  private readonly interpreter: Interpreter;
  private readonly otherSenses: OtherSenses;
  private readonly featureWeights: (Map<number, number> | undefined)[];
  private sentenceScores = new Float32Array(64);
  /** For a token inside an implicit mention, such as "dirty", that mention's need. Otherwise -1. */
  private owners = new Int32Array(256);
  private topics = new Uint8Array(64);
  /** For each clause, whether it holds an opinion. */
  private judging = new Uint8Array(256);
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
    const weighted = (words: string[], weight: number) =>
      words.map((word) => [this.tokens.intern(word)[0], weight] as const);
    this.featureWeights = this.opinionFeatures.map((feature) => {
      const given = feature ? [...weighted(feature.good, FEATURE_WORD), ...weighted(feature.bad, -FEATURE_WORD)] : [];
      return given.length > 0 ? new Map(given) : undefined;
    });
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
    const { count } = this.tokens;
    const { mentions } = this;
    const { sentences, clauses } = this.grammar;
    if (count > this.owners.length) {
      this.owners = doubled(this.owners, count);
      this.judging = doubled(this.judging, count);
    }
    this.judging.fill(0, 0, count);
    this.owners.fill(-1, 0, count);
    for (let at = 0; at < mentions.count; at++) {
      if (mentions.polarities[at] === 0) continue;
      for (let token = mentions.starts[at]; token < mentions.ends[at]; token++)
        this.owners[token] = mentions.targets[at];
      this.judging[clauses[mentions.starts[at]]] = 1;
    }

    this.sentenceCount = count === 0 ? 0 : sentences[count - 1] + 1;
    if (this.sentenceCount > this.sentenceScores.length) this.sentenceScores = doubled(this.sentenceScores, count);
    this.sentenceScores.fill(0, 0, this.sentenceCount);
    for (let at = 0; at < count; at++) {
      this.sentenceScores[sentences[at]] += this.cues.scores[at];
      if (this.cues.ruled[at] !== 0) this.judging[clauses[at]] = 1;
    }
    this.total = 0;
    for (let sentence = 0; sentence < this.sentenceCount; sentence++) {
      this.sentenceScores[sentence] = squash(this.sentenceScores[sentence] / 2);
      this.total += this.sentenceScores[sentence];
    }
  }

  /** Whether a mention of an opinion feature, in the review just weighed, really is about that feature. */
  stands(mention: number): boolean {
    const { targets, starts, ends, hints } = this.mentions;
    if (this.grammar.moods[starts[mention]] === ELSEWHERE) return false;
    const sense = this.otherSenses.senseOf(targets[mention], starts[mention], ends[mention]);
    if (sense === "lost") return false;
    if (sense === "kept" && (!hints[mention] || this.headings.signs[starts[mention]] !== 0)) return true;
    return this.strongestRule(mention) >= FAINTEST_HINT;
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

  /** How much a token counts towards a mention. */
  closeness(mention: number, token: number): number {
    const { positions, sentences, clauses, roles } = this.grammar;
    const start = this.mentions.starts[mention];
    const last = this.mentions.ends[mention] - 1;
    if (this.topics[mention]) return sentences[token] === sentences[last + 1] ? UNDER_TOPIC : 0;
    if (sentences[token] !== sentences[start]) return 0;
    // A feature's name is no opinion of it, even if it mostly turns up in complaints.
    if (token >= start && token <= last) return this.cues.ruled[token] !== 0 || roles[token] & Role.RELATIVE ? 1 : 0;
    const distance =
      (token < start ? positions[start] - positions[token] : positions[token] - positions[last]) / HALF_DISTANCE;
    const apart = clauses[token] !== clauses[start] && this.judging[clauses[start]] === 1;
    return (apart ? OTHER_CLAUSE : 1) / (1 + distance * distance);
  }

  firstNear(mention: number): number {
    if (this.topics[mention]) return this.mentions.ends[mention];
    const start = this.mentions.starts[mention];
    const { sentences } = this.grammar;
    let first = start;
    while (first > 0 && start - first < REACH && sentences[first - 1] === sentences[start]) first--;
    return first;
  }

  lastNear(mention: number): number {
    const { sentences } = this.grammar;
    const end = this.mentions.ends[mention] - 1 + this.topics[mention];
    let last = end;
    while (last + 1 < this.tokens.count && last - end < REACH && sentences[last + 1] === sentences[end]) last++;
    return last;
  }

  /** What a mention such as "spotless" says by itself. "Work well" is no praise where it ends "doesn't work well". */
  implied(mention: number): number {
    const start = this.mentions.starts[mention];
    const stated = this.mentions.polarities[mention];
    const overruled = stated * this.grammar.idioms[start] === -1;
    return inMood((overruled ? -stated : stated) * FEATURE_WORD, this.grammar.moods[start]);
  }

  /** A token's score, if the vocabulary says what it means for a mention's feature: "long" for a battery. */
  forFeature(mention: number, token: number): number | undefined {
    const { roles, moods } = this.grammar;
    if (roles[token] & Role.IN_IDIOM && this.cues.ruled[token] !== 0) return undefined;
    const given = this.featureWeights[this.mentions.targets[mention]]?.get(this.tokens.words[token]);
    return given === undefined || (token > 0 && roles[token - 1] & Role.TOO) ? undefined : inMood(given, moods[token]);
  }

  /** What a mention's own sentence says of it: above 0 is favourable. */
  judge(mention: number): number {
    const { sides } = this.grammar;
    const { scores } = this.cues;
    const start = this.mentions.starts[mention];
    const end = this.mentions.ends[mention];
    const stated = this.mentions.polarities[mention];
    let score = this.implied(mention);
    let otherSide = 0;
    for (let at = this.firstNear(mention), last = this.lastNear(mention); at <= last; at++) {
      if (stated !== 0 && at >= start && at < end && scores[at] * score < 0) continue;
      const given = this.forFeature(mention, at);
      const weight = given ?? scores[at];
      if (weight === 0) continue;
      score += weight * (given !== undefined && at >= start && at < end ? 1 : this.closeness(mention, at));
      if (sides[at] !== sides[start] && !this.topics[mention]) otherSide += weight;
    }
    // "The room was lovely, but the location…": with little else to go by, a contrast says the opposite.
    return Math.abs(score) < 1 ? score - CONTRAST * squash(otherSide / 2) : score;
  }

  /** How strongly the rules judge a mention, either way. "A dirty sofa" judges cleanliness, and not comfort. */
  private strongestRule(mention: number): number {
    const need = this.mentions.targets[mention];
    let most = 0;
    for (let at = this.firstNear(mention), last = this.lastNear(mention); at <= last; at++) {
      const weight = this.forFeature(mention, at) ?? this.cues.ruled[at];
      const ours = this.owners[at] < 0 || this.owners[at] === need;
      if (weight !== 0 && ours) most = Math.max(most, Math.abs(weight) * this.closeness(mention, at));
    }
    return most;
  }

  /** The most that any one token, by rule or by a learnt weight, says of a mention either way. */
  loudest(mention: number): number {
    let most = this.strongestRule(mention);
    for (let at = this.firstNear(mention), last = this.lastNear(mention); at <= last; at++) {
      // Training gives "is at" a weight, but such words alone are no opinion.
      if ((this.grammar.roles[at] & (Role.FUNCTION_WORD | Role.NEGATOR)) === Role.FUNCTION_WORD) continue;
      most = Math.max(most, Math.abs(this.cues.scores[at]) * this.closeness(mention, at));
    }
    return most;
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
