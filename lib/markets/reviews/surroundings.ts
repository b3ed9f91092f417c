import { inMood } from "./cues.ts";
import { ELSEWHERE } from "./grammar.ts";
import { type Reader, squash } from "./reader.ts";
import { doubled } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";
import { UNKNOWN } from "./word-table.ts";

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
const FAINTEST_HINT = 1.25;

/** What its sentence says of one mention, gathered in one pass. In every score, above 0 is favourable. */
export class Surroundings {
  mention = 0;
  /** The first and the last token that bear on the mention. */
  first = 0;
  last = 0;
  /** What a mention such as "spotless" says by itself. */
  implied = 0;
  /** All of it, each word weighted by its closeness. */
  score = 0;
  /** The part of that from words that the lexicon or the vocabulary lists, and how many of them are on each side. */
  ruledScore = 0;
  praising = 0;
  faulting = 0;
  /** The most, and the least, from any one word that has only a learnt weight. */
  bestLearnt = 0;
  worstLearnt = 0;
  /** The sum of the words' scores, however far they are. */
  sentenceScore = 0;
  /** The most that any one word says of the mention, either way. */
  loudest = 0;
  /** Whether the sentence is a gloss that lacks some of its words. */
  partlyRead = false;
  /** By token, from `first` to `last`: its score for this feature if it is a listed opinion, and otherwise 0. */
  opinions = new Float32Array(256);

  private readonly reader: Reader;
  /** By need, and then by word: what "long" means for a battery. */
  private readonly featureWeights: Map<number, number>[];
  /** By word: whether any feature gives it a weight. */
  private readonly weighted: Uint8Array;
  private strongestRule = 0;
  /** The mention's first token and the one after its last, and whether its own clause holds an opinion. */
  private start = 0;
  private end = 0;
  private isJudged = false;

  constructor(reader: Reader) {
    this.reader = reader;
    const { tokens, opinionFeatures } = reader;
    const weights = (words: string[] = [], weight: number) =>
      words.map((word) => [tokens.intern(word)[0], weight] as const);
    this.featureWeights = opinionFeatures.map(
      (feature) => new Map([...weights(feature?.good, FEATURE_WORD), ...weights(feature?.bad, -FEATURE_WORD)]),
    );
    this.weighted = new Uint8Array(tokens.table.size);
    for (const word of this.featureWeights.flatMap((given) => [...given.keys()])) this.weighted[word] = 1;
  }

  /** Takes in a mention of an opinion feature, in the review just weighed. False if it is not about that feature. */
  survey(mention: number): boolean {
    const { mentions, grammar, otherSenses, headings } = this.reader;
    const start = mentions.starts[mention];
    if (grammar.moods[start] === ELSEWHERE) return false;
    const sense = otherSenses.senseOf(mentions.targets[mention], start, mentions.ends[mention]);
    if (sense === "lost") return false;
    this.mention = mention;
    this.start = start;
    this.end = mentions.ends[mention];
    this.isJudged = this.reader.judging[grammar.clauses[start]] === 1;
    this.findReach();
    this.sum();
    const { glossed, words } = this.reader.tokens;
    this.partlyRead = glossed && words.subarray(this.first, this.last + 1).includes(UNKNOWN);
    const needsOpinion = sense === "only if judged" || (mentions.hints[mention] === 1 && headings.signs[start] === 0);
    return !needsOpinion || this.strongestRule >= FAINTEST_HINT;
  }

  /** How much a token from `first` to `last` counts towards the mention. */
  closeness(token: number): number {
    const { positions, clauses, roles } = this.reader.grammar;
    const { start, end } = this;
    if (this.first >= end) return UNDER_TOPIC;
    // A feature's name is no opinion of it, even if it mostly turns up in complaints.
    if (token >= start && token < end)
      return this.reader.cues.ruled[token] !== 0 || roles[token] & Role.RELATIVE ? 1 : 0;
    const distance = positions[token] - positions[token < start ? start : end - 1];
    const share = this.isJudged && clauses[token] !== clauses[start] ? OTHER_CLAUSE : 1;
    return (share * HALF_DISTANCE ** 2) / (HALF_DISTANCE ** 2 + distance * distance);
  }

  private findReach(): void {
    const { mentions, grammar, tokens } = this.reader;
    const { sentences } = grammar;
    const topic = this.reader.isTopic(this.mention);
    const start = topic ? mentions.ends[this.mention] : mentions.starts[this.mention];
    const end = topic ? start : mentions.ends[this.mention] - 1;
    let first = start;
    let last = end;
    while (first > 0 && start - first < REACH && sentences[first - 1] === sentences[start]) first--;
    while (last + 1 < tokens.count && last - end < REACH && sentences[last + 1] === sentences[end]) last++;
    this.first = first;
    this.last = last;
    if (last >= this.opinions.length) this.opinions = doubled(this.opinions, tokens.count);
  }

  private sum(): void {
    const { mentions, grammar, cues, owners, tokens } = this.reader;
    const { sides, roles } = grammar;
    const { mention, start, end, opinions, weighted } = this;
    const { words } = tokens;
    const { scores, ruled } = cues;
    const need = mentions.targets[mention];
    const stated = mentions.polarities[mention];
    // "Work well" is no praise where it ends "doesn't work well".
    const overruled = stated * grammar.idioms[start] === -1;
    this.implied = inMood((overruled ? -stated : stated) * FEATURE_WORD, grammar.moods[start]);
    this.ruledScore = this.praising = this.faulting = this.bestLearnt = this.worstLearnt = 0;
    this.sentenceScore = this.strongestRule = 0;
    this.loudest = Math.abs(this.implied);
    let score = this.implied;
    let otherSide = 0;
    for (let at = this.first; at <= this.last; at++) {
      const word = words[at];
      const given = word < weighted.length && weighted[word] === 1 ? this.forFeature(need, at) : 0;
      const weight = given !== 0 ? given : scores[at];
      const rule = given !== 0 ? given : ruled[at];
      const inside = at >= start && at < end;
      opinions[at] = rule !== 0 ? weight : 0;
      if (weight === 0 || (inside && weight * this.implied < 0)) continue;
      const closeness = given !== 0 && inside ? 1 : this.closeness(at);
      const said = weight * closeness;
      score += said;
      this.sentenceScore += weight;
      if (sides[at] !== sides[start] && this.first <= start) otherSide += weight;
      if (rule !== 0) {
        this.noteRule(said);
        // "A dirty sofa" judges cleanliness, and not comfort.
        if (owners[at] < 0 || owners[at] === need) {
          this.strongestRule = Math.max(this.strongestRule, Math.abs(rule) * closeness);
        }
      } else if ((roles[at] & (Role.FUNCTION_WORD | Role.NEGATOR)) !== Role.FUNCTION_WORD) {
        // Training gives "is at" a weight, but such words alone are no opinion.
        this.bestLearnt = Math.max(this.bestLearnt, said);
        this.worstLearnt = Math.min(this.worstLearnt, said);
      }
    }
    this.loudest = Math.max(this.loudest, this.strongestRule, this.bestLearnt, -this.worstLearnt);
    // "The room was lovely, but the location…": with little else to go by, a contrast says the opposite.
    this.score = Math.abs(score) < 1 ? score - CONTRAST * squash(otherSide / 2) : score;
  }

  private noteRule(said: number): void {
    this.ruledScore += said;
    if (said > 0) this.praising++;
    else this.faulting++;
    this.loudest = Math.max(this.loudest, Math.abs(said));
  }

  private forFeature(need: number, token: number): number {
    const { grammar, cues, tokens } = this.reader;
    const { roles, moods } = grammar;
    if ((roles[token] & Role.IN_IDIOM && cues.ruled[token] !== 0) || (token > 0 && roles[token - 1] & Role.TOO))
      return 0;
    return inMood(this.featureWeights[need].get(tokens.words[token]) ?? 0, moods[token]);
  }
}
