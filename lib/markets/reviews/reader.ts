import { Cues, type CueWeights, inMood } from "./cues.ts";
import { Grammar } from "./grammar.ts";
import { createEnglishTest } from "./language.ts";
import { createNeedMatcher } from "./mentions.ts";
import type { PhraseMatcher } from "./phrases.ts";
import { OtherSenses } from "./senses.ts";
import type { FeatureSpec, ReviewSpec } from "./spec.ts";
import { DASH, doubled, FULL_STOP, SPACE, Tokeniser } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";

/** Opinion words further than this many tokens from a mention are not about it. */
const REACH = 30;
/** At this distance, about seven words of one clause, an opinion word counts half. */
const HALF_DISTANCE = 14;
const FEATURE_WORD = 2;
const HEADING = 2;
const CONTRAST = 0.3;
/** How much each word of the sentence under a topic counts towards it. */
const UNDER_TOPIC = 0.7;
const FAINTEST_HINT = 1.1;

/** The weight of a word for one feature, by the feature's name: "long" for a battery. */
export type FeatureWeights = Iterable<readonly [feature: string, word: string, weight: number]>;

/** Reads one review at a time, and scores what it says at each mention of a feature. */
export class Reader {
  readonly tokens = new Tokeniser();
  readonly grammar = new Grammar(this.tokens);
  readonly cues = new Cues(this.tokens, this.grammar);
  readonly mentions: PhraseMatcher;
  /** For each need, its feature if that is an opinion. */
  readonly opinionFeatures: (FeatureSpec | undefined)[];

  private readonly isEnglish = createEnglishTest(this.tokens);
  private readonly otherSenses: OtherSenses;
  private readonly featureWeights: (Map<number, number> | undefined)[];
  private sentenceScores = new Float32Array(64);
  /** For a token inside an implicit mention, such as "dirty", that mention's need. Otherwise -1. */
  private owners = new Int32Array(256);
  private topics = new Uint8Array(64);
  private sentenceCount = 0;
  private total = 0;

  constructor(spec: ReviewSpec, cueWeights: CueWeights[], learnt: FeatureWeights = []) {
    this.mentions = createNeedMatcher(spec, this.tokens);
    for (const weights of cueWeights) this.cues.addWeights(weights);
    this.opinionFeatures = spec.features.flatMap((feature) => [
      feature.opinion ? feature : undefined,
      ...feature.values.map(() => undefined),
    ]);
    this.otherSenses = new OtherSenses(this.opinionFeatures, this.tokens, this.grammar);
    const byName = new Map(spec.features.map(({ name }) => [name, new Map<number, number>()]));
    const given = spec.features.flatMap(({ name, good, bad }) => [
      ...good.map((word) => [name, word, FEATURE_WORD] as const),
      ...bad.map((word) => [name, word, -FEATURE_WORD] as const),
    ]);
    for (const [name, word, weight] of [...learnt, ...given])
      byName.get(name)?.set(this.tokens.intern(word)[0], weight);
    this.featureWeights = this.opinionFeatures.map((feature) => feature && byName.get(feature.name));
  }

  /** Finds a review's mentions, unless it is not in English. */
  read(text: string, title?: string, addWords = false): boolean {
    this.tokens.read(title ? `${title}\n${text}` : text, addWords);
    if (!this.isEnglish()) return false;
    this.mentions.match();
    return true;
  }

  /** Scores the words of the review just read. */
  weigh(): void {
    this.grammar.parse();
    this.cues.score();
    this.otherSenses.forget();
    this.markTopics();
    const { count } = this.tokens;
    const { mentions } = this;
    if (count > this.owners.length) this.owners = doubled(this.owners, count);
    this.owners.fill(-1, 0, count);
    for (let at = 0; at < mentions.count; at++) {
      if (mentions.polarities[at] !== 0) this.owners.fill(mentions.targets[at], mentions.starts[at], mentions.ends[at]);
    }

    const { sentences } = this.grammar;
    this.sentenceCount = count === 0 ? 0 : sentences[count - 1] + 1;
    if (this.sentenceCount > this.sentenceScores.length) this.sentenceScores = doubled(this.sentenceScores, count);
    this.sentenceScores.fill(0, 0, this.sentenceCount);
    for (let at = 0; at < count; at++) this.sentenceScores[sentences[at]] += this.cues.scores[at];
    this.total = 0;
    for (let sentence = 0; sentence < this.sentenceCount; sentence++) {
      this.sentenceScores[sentence] = squash(this.sentenceScores[sentence] / 2);
      this.total += this.sentenceScores[sentence];
    }
  }

  /** Whether a mention of an opinion feature, in the review just weighed, really is about that feature. */
  stands(mention: number): boolean {
    const { targets, starts, ends, hints } = this.mentions;
    if (this.otherSenses.within(targets[mention], starts[mention], ends[mention])) return false;
    return !hints[mention] || this.heat(mention) >= FAINTEST_HINT;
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
      // The last of a list of pros is no topic of the cons after it.
      const beforeHeading = roles[end] & (Role.PROS | Role.CONS) && end + 1 < count && gaps[end + 1] >= DASH;
      const topic = bare && !beforeHeading;
      this.topics[at] = Number(topic);
      if (topic) cues.scores.fill(0, start, end);
    }
  }

  /** How much a token counts towards a mention. */
  closeness(mention: number, token: number): number {
    const { positions, sentences, roles } = this.grammar;
    const start = this.mentions.starts[mention];
    const last = this.mentions.ends[mention] - 1;
    if (this.topics[mention]) return sentences[token] === sentences[last + 1] ? UNDER_TOPIC : 0;
    if (sentences[token] !== sentences[start]) return 0;
    // A feature's name is no opinion of it, even if it mostly turns up in complaints.
    if (token >= start && token <= last) return this.cues.ruled[token] !== 0 || roles[token] & Role.RELATIVE ? 1 : 0;
    const distance =
      (token < start ? positions[start] - positions[token] : positions[token] - positions[last]) / HALF_DISTANCE;
    return 1 / (1 + distance * distance);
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

  /** What a mention's own sentence says of it: above 0 is favourable. */
  judge(mention: number): number {
    const { words } = this.tokens;
    const { moods, sides, headings, roles } = this.grammar;
    const { scores } = this.cues;
    const start = this.mentions.starts[mention];
    const end = this.mentions.ends[mention];
    const weights = this.featureWeights[this.mentions.targets[mention]];
    const stated = this.mentions.polarities[mention];
    let score = inMood(stated * FEATURE_WORD, moods[start]) + headings[start] * HEADING;
    let otherSide = 0;
    for (let at = this.firstNear(mention), last = this.lastNear(mention); at <= last; at++) {
      if (stated !== 0 && at >= start && at < end && scores[at] * score < 0) continue;
      const given = at > 0 && roles[at - 1] & Role.TOO ? undefined : weights?.get(words[at]);
      const weight = given === undefined ? scores[at] : inMood(given, moods[at]);
      score += weight * (given !== undefined && at >= start && at < end ? 1 : this.closeness(mention, at));
      if (sides[at] !== sides[start] && !this.topics[mention]) otherSide += weight;
    }
    // "The room was lovely, but the location…": with little else to go by, a contrast says the opposite.
    return Math.abs(score) < 1 ? score - CONTRAST * squash(otherSide / 2) : score;
  }

  /** How strongly the rules judge a mention, either way. "A dirty sofa" judges cleanliness, and not comfort. */
  private heat(mention: number): number {
    const need = this.mentions.targets[mention];
    const weights = this.featureWeights[need];
    let most = 0;
    for (let at = this.firstNear(mention), last = this.lastNear(mention); at <= last; at++) {
      const weight = weights?.get(this.tokens.words[at]) ?? this.cues.ruled[at];
      const ours = this.owners[at] < 0 || this.owners[at] === need;
      if (weight !== 0 && ours) most = Math.max(most, Math.abs(weight) * this.closeness(mention, at));
    }
    return most;
  }

  /** The most that any one token, by rule or by a learnt weight, says of a mention either way. */
  loudest(mention: number): number {
    let most = this.heat(mention);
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
