import opinionWords from "./data/opinion-words.json" with { type: "json" };
import { expand } from "./forms.ts";
import { PhraseMatcher } from "./phrases.ts";
import { COMMA, DASH, doubled, FULL_STOP, SPACE, type Tokeniser } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";

/** How a word is meant. */
export const STATED = 0;
export const NEGATED = 1;
/** "It should have been cleaner." */
export const WISHED = 2;
/** "If you have any problem…" */
export const SUPPOSED = 3;

/** Set, beside a token's roles, where it is part of an idiom. */
export const IN_IDIOM = 1 << 30;

/** How far each thing moves the words after it from those before it. */
const STEP = { functionWord: 1, word: 2, joiner: 2, newClause: 8, punctuation: 8, contrast: 36 };
/** In the same measure. */
const NEGATION_REACH = 9;
const WISH_REACH = 14;
const LOOK_AHEAD = 7;
const [IDIOM, DENIAL] = [0, 1];
const OPINION = Role.POSITIVE | Role.NEGATIVE;

const isTurnable = (role: number): boolean =>
  (role & OPINION) !== 0 || (role & (Role.RELATIVE | Role.FUNCTION_WORD)) === Role.RELATIVE;

/**
 * Works out the shape of the tokeniser's latest text: its sentences, how far apart its words are in sense, and which
 * of them are negated, wished for or part of an idiom. Its arrays have one entry for each token, and are reused.
 */
export class Grammar {
  roles = new Int32Array(256);
  moods = new Uint8Array(256);
  sentences = new Int32Array(256);
  /** Rises by more at a comma than at a word, and by much more at "but". */
  positions = new Int32Array(256);
  /** Rises at each contrast and each sentence. */
  sides = new Int32Array(256);
  /** At an idiom's first token, its polarity. */
  idioms = new Int8Array(256);
  /** 1 after a heading such as "Pros:", and -1 after "Cons:". */
  headings = new Int8Array(256);

  readonly rolesOf: (word: number) => number;
  private readonly tokens: Tokeniser;
  private readonly idiomMatcher: PhraseMatcher;

  constructor(tokens: Tokeniser) {
    this.tokens = tokens;
    this.rolesOf = Role.createWordRoles(tokens);
    this.idiomMatcher = new PhraseMatcher(tokens);
    const idioms = [
      [0, expand(opinionWords.plain)],
      [1, [...expand(opinionWords.praise), ...Role.COMPOUND_OPINIONS.positive]],
      [-1, [...expand(opinionWords.complaints), ...Role.COMPOUND_OPINIONS.negative]],
    ] as const;
    for (const [polarity, phrases] of idioms) {
      for (const phrase of phrases) this.idiomMatcher.add(phrase, { target: IDIOM, polarity });
    }
    for (const phrase of opinionWords.denials) this.idiomMatcher.add(phrase, { target: DENIAL });
  }

  parse(): void {
    const { count, words } = this.tokens;
    if (count > this.roles.length) this.makeRoom(count);
    for (let at = 0; at < count; at++) {
      this.roles[at] = this.rolesOf(words[at]);
      this.idioms[at] = 0;
    }
    this.markIdioms();
    this.markClauses();
    this.markMoods();
  }

  private markIdioms(): void {
    const matcher = this.idiomMatcher;
    const { count, gaps } = this.tokens;
    matcher.match();
    for (let match = 0; match < matcher.count; match++) {
      const start = matcher.starts[match];
      const end = matcher.ends[match];
      const denies = matcher.targets[match] === DENIAL;
      // "Far from clean" denies, and "far from town" doesn't.
      const beforeOpinion = end < count && gaps[end] === SPACE && (this.roles[end] & OPINION) !== 0;
      if (this.roles[start] & IN_IDIOM || (denies && !beforeOpinion)) continue;
      this.idioms[start] = matcher.polarities[match];
      for (let at = start; at < end; at++) this.roles[at] = (this.roles[at] & Role.FUNCTION_WORD) | IN_IDIOM;
      if (denies) this.roles[end - 1] |= Role.NEGATOR;
    }
  }

  private markClauses(): void {
    const { count, gaps } = this.tokens;
    const { roles, sentences, positions, sides, headings } = this;
    let sentence = -1;
    let side = 0;
    let position = 0;
    let heading = 0;
    let conceding = false;
    for (let at = 0; at < count; at++) {
      const role = roles[at];
      const gap = gaps[at];
      const nextGap = at + 1 < count ? gaps[at + 1] : FULL_STOP;
      if (gap === FULL_STOP || (role & Role.SUBJECT && this.startsUnmarkedSentence(at))) {
        sentence++;
        side++;
        conceding = (role & Role.CONCESSION) !== 0;
        heading = 0;
      } else if ((role & Role.CONTRAST && nextGap !== FULL_STOP) || (conceding && gap === COMMA)) {
        side++;
        position += STEP.contrast;
        conceding = false;
      } else if (gap !== SPACE) {
        position += STEP.punctuation;
      }
      if (role & Role.JOINER)
        position += nextGap === SPACE && roles[at + 1] & Role.SUBJECT ? STEP.newClause : STEP.joiner;
      if (role & (Role.PROS | Role.CONS) && nextGap === DASH && this.opensHeading(at)) {
        heading = role & Role.PROS ? 1 : -1;
      }
      position += role & Role.FUNCTION_WORD ? STEP.functionWord : STEP.word;
      sentences[at] = sentence;
      sides[at] = side;
      positions[at] = position;
      headings[at] = heading;
    }
  }

  private opensHeading(at: number): boolean {
    const { gaps } = this.tokens;
    return gaps[at] >= DASH || (gaps[at - 1] >= DASH && (this.roles[at - 1] & Role.SUBJECT) !== 0);
  }

  /** A title often runs into the text with no full stop: "Great location The room was small". */
  private startsUnmarkedSentence(at: number): boolean {
    const { text, starts, ends } = this.tokens;
    const capital = text.charCodeAt(starts[at]) <= 90 && text.charCodeAt(ends[at] - 1) > 90;
    return capital && (this.roles[at - 1] & Role.FUNCTION_WORD) === 0;
  }

  private markMoods(): void {
    const { count, gaps } = this.tokens;
    const { roles, moods, sides, positions } = this;
    let mood = STATED;
    let until = 0;
    let negator = 0;
    for (let at = 0; at < count; at++) {
      const role = roles[at];
      if (mood !== STATED && (gaps[at] !== SPACE || sides[at] !== sides[at - 1] || positions[at] > until))
        mood = STATED;
      if (mood !== STATED && role & Role.JOINER && !(roles[at - 1] & (Role.NEGATOR | Role.FUNCTION_WORD)))
        mood = STATED;
      // A denial is spent on the first opinion that it meets, unless "or" carries it on.
      if (mood === NEGATED && roles[at - 1] & OPINION && !(role & (OPINION | Role.ALTERNATIVE))) mood = STATED;
      moods[at] = mood;
      // Alone, "not" leans towards a complaint. In "not bad" it does no more than turn "bad" round.
      if (mood === NEGATED && (isTurnable(role) || this.idioms[at] !== 0)) {
        for (let spent = negator; spent < at; spent++) if (roles[spent] & Role.FUNCTION_WORD) roles[spent] |= IN_IDIOM;
      }
      if (role & Role.NEGATOR) {
        moods[at] = STATED;
        if (this.isEmphatic(at)) {
          roles[at] = Role.FUNCTION_WORD | IN_IDIOM;
        } else if (mood !== SUPPOSED) {
          mood = NEGATED;
          negator = at;
          roles[at] |= Role.FUNCTION_WORD;
          until = positions[at] + NEGATION_REACH;
        }
      } else if (mood === STATED && role & (Role.WISH | Role.SUPPOSITION)) {
        mood = role & Role.WISH ? WISHED : SUPPOSED;
        until = positions[at] + WISH_REACH;
      }
    }
  }

  /** "Couldn't have been nicer" and "never had such good food" deny nothing. */
  private isEmphatic(at: number): boolean {
    const { count, gaps } = this.tokens;
    const { roles } = this;
    if (!((roles[at] | (at > 0 ? roles[at - 1] : 0)) & Role.INABILITY)) return false;
    for (let next = at + 1; next < count && next <= at + LOOK_AHEAD && gaps[next] === SPACE; next++) {
      if (roles[next] & Role.COMPARATIVE) return true;
      if (roles[next] & (Role.CONTRAST | Role.JOINER)) break;
    }
    return false;
  }

  private makeRoom(count: number): void {
    this.roles = doubled(this.roles, count);
    this.moods = doubled(this.moods, count);
    this.sentences = doubled(this.sentences, count);
    this.positions = doubled(this.positions, count);
    this.sides = doubled(this.sides, count);
    this.idioms = doubled(this.idioms, count);
    this.headings = doubled(this.headings, count);
  }
}
