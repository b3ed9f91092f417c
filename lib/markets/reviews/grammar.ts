import english from "./data/english.json" with { type: "json" };
import opinionWords from "./data/opinion-words.json" with { type: "json" };
import { expand } from "./forms.ts";
import { PhraseMatcher } from "./phrases.ts";
import { COMMA, doubled, FULL_STOP, SPACE, type Tokeniser } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";

/** How a word is meant. */
export const STATED = 0;
export const NEGATED = 1;
/** "It should have been cleaner." */
export const WISHED = 2;
/** "If you have any problem…" */
export const SUPPOSED = 3;
/** Said of another product, or by someone else: "my old one was bulky", "reviews say it is noisy". */
export const ELSEWHERE = 4;

/** How far each thing moves the words after it from those before it. */
const STEP = { functionWord: 1, word: 2, joiner: 2, newClause: 8, punctuation: 8, contrast: 36 };
/** In the same measure. */
const NEGATION_REACH = 9;
const WISH_REACH = 14;
const LOOK_AHEAD = 7;
/** So many tokens before another thing's name may belong to it: "the poor battery on" my old phone. */
const OWNED_PHRASE = 4;
const [IDIOM, DENIAL, OTHER_THING, DIGRESSION] = [0, 1, 2, 3];

const isTurnable = (role: number): boolean =>
  (role & Role.OPINION) !== 0 || (role & (Role.RELATIVE | Role.FUNCTION_WORD)) === Role.RELATIVE;

/** 1 for "dirty bathroom", -1 for "bathroom dirty", and 0 for any other two words. */
function verdictForm(first: number, second: number): number {
  const judging = Role.OPINION | Role.RELATIVE;
  return first & judging && Role.isThing(second) ? 1 : second & judging && Role.isThing(first) ? -1 : 0;
}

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
  /** Rises at each of those, at punctuation, and at an "and" that joins two statements. */
  clauses = new Int32Array(256);
  /** At an idiom's first token, twice its polarity, and at its other tokens, its polarity. */
  idioms = new Int8Array(256);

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
    for (const phrase of expand(opinionWords.denials)) this.idiomMatcher.add(phrase, { target: DENIAL });
    for (const phrase of expand(english.otherThings)) this.idiomMatcher.add(phrase, { target: OTHER_THING });
    for (const phrase of expand(english.digressions)) this.idiomMatcher.add(phrase, { target: DIGRESSION });
  }

  /** From the token `unpunctuatedFrom` on, any capital may start a sentence. */
  parse(unpunctuatedFrom: number): void {
    const { count, words } = this.tokens;
    if (count > this.roles.length) this.makeRoom(count);
    for (let at = 0; at < count; at++) {
      this.roles[at] = this.rolesOf(words[at]);
      this.idioms[at] = 0;
    }
    this.markIdioms();
    this.markClauses(unpunctuatedFrom);
    this.markMoods();
    this.markElsewhere();
  }

  private markIdioms(): void {
    const matcher = this.idiomMatcher;
    const { count, gaps } = this.tokens;
    matcher.match();
    for (let match = 0; match < matcher.count; match++) {
      if (matcher.targets[match] > DENIAL) continue;
      const start = matcher.starts[match];
      const end = matcher.ends[match];
      const denies = matcher.targets[match] === DENIAL;
      // "Far from clean" denies, and "far from town" doesn't.
      const beforeOpinion = end < count && gaps[end] === SPACE && (this.roles[end] & Role.OPINION) !== 0;
      if (this.roles[start] & Role.IN_IDIOM || (denies && !beforeOpinion)) continue;
      for (let at = start; at < end; at++) {
        this.idioms[at] = matcher.polarities[match] * (at === start ? 2 : 1);
        this.roles[at] = (this.roles[at] & Role.FUNCTION_WORD) | Role.IN_IDIOM;
      }
      if (denies) this.roles[end - 1] |= Role.NEGATOR;
    }
  }

  private markClauses(unpunctuatedFrom: number): void {
    const { count, gaps } = this.tokens;
    const { roles, sentences, positions, sides, clauses } = this;
    let sentence = -1;
    let side = 0;
    let clause = -1;
    let clauseStart = 0;
    let position = 0;
    let conceding = false;
    let linked = false;
    for (let at = 0; at < count; at++) {
      const role = roles[at];
      const gap = gaps[at];
      const nextGap = at + 1 < count ? gaps[at + 1] : FULL_STOP;
      const mayStart = role & Role.SUBJECT || at >= unpunctuatedFrom;
      let opens = true;
      if (gap === FULL_STOP || (mayStart && this.startsUnmarkedSentence(at))) {
        sentence++;
        side++;
        conceding = (role & Role.CONCESSION) !== 0;
      } else if ((role & Role.CONTRAST && nextGap !== FULL_STOP && !this.isAside(at)) || (conceding && gap === COMMA)) {
        side++;
        position += STEP.contrast;
        conceding = false;
      } else if (gap !== SPACE) position += STEP.punctuation;
      else if (at - clauseStart >= 2 && at - clauseStart <= 3 && this.startsVerdict(at, clauseStart))
        position += STEP.punctuation;
      else opens = false;
      if (role & Role.JOINER) {
        const joinsStatements: boolean = nextGap === SPACE && this.startsStatement(at + 1, linked);
        position += joinsStatements ? STEP.newClause : STEP.joiner;
        opens ||= joinsStatements && !(role & Role.PREPOSITION);
      }
      if (opens) {
        clause++;
        clauseStart = at;
      }
      linked = (linked && !opens) || (role & Role.LINKING_VERB) !== 0;
      position += role & Role.FUNCTION_WORD ? STEP.functionWord : STEP.word;
      sentences[at] = sentence;
      sides[at] = side;
      clauses[at] = clause;
      positions[at] = position;
    }
  }

  /** In "the staff were however kind", the contrast is with what went before, and parts nothing. */
  private isAside(at: number): boolean {
    return (
      this.tokens.gaps[at] === SPACE &&
      (this.roles[at - 1] & Role.LINKING_VERB) !== 0 &&
      !(this.roles[at + 1] & (Role.DETERMINER | Role.PERSON | Role.PRONOUN))
    );
  }

  /** Whether a second verdict follows a first in the same form: "dirty bathroom great location", "bed hard staff kind". */
  private startsVerdict(at: number, clauseStart: number): boolean {
    const { roles, tokens } = this;
    const first = verdictForm(roles[at - 2], roles[at - 1]);
    if (first === 0 || at + 1 >= tokens.count || tokens.gaps[at + 1] !== SPACE) return false;
    const opensClause = at - clauseStart === 2 || (roles[clauseStart] & Role.ADVERB) !== 0;
    return opensClause && verdictForm(roles[at], roles[at + 1]) === first;
  }

  /** Whether what follows a joiner stands by itself: "…and the bed", "…was good and service was", "…bed and rude staff". */
  private startsStatement(at: number, afterVerb: boolean): boolean {
    const { roles } = this;
    if (roles[at] & Role.SUBJECT) return true;
    if (at < 2 || at + 1 >= this.tokens.count || this.tokens.gaps[at + 1] !== SPACE) return false;
    if (roles[at] & Role.OPINION) return Role.isThing(roles[at + 1]) && Role.isThing(roles[at - 2]);
    return afterVerb && Role.isThing(roles[at]) && (roles[at + 1] & Role.LINKING_VERB) !== 0;
  }

  /** A title often runs into the text with no full stop: "Great location The room was small". */
  private startsUnmarkedSentence(at: number): boolean {
    const { text, ends, glossed } = this.tokens;
    const first = this.tokens.initialOf(at);
    const capital = first >= 65 && first <= 90 && text.charCodeAt(ends[at] - 1) > 90;
    return capital && !glossed && (this.roles[at - 1] & Role.FUNCTION_WORD) === 0;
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
      if (mood !== STATED && role & Role.JOINER && !this.likens(at)) {
        if (at - 1 === negator || !(roles[at - 1] & Role.FUNCTION_WORD)) mood = STATED;
      }
      // A denial is spent on the first opinion that it meets, unless "or" carries it on.
      if (
        mood === NEGATED &&
        roles[at - 1] & Role.OPINION &&
        at - 1 > negator &&
        !(role & (Role.OPINION | Role.ALTERNATIVE))
      )
        mood = STATED;
      moods[at] = mood;
      // Alone, "not" leans towards a complaint. In "not bad" it does no more than turn "bad" round.
      if (mood === NEGATED && (isTurnable(role) || this.idioms[at] !== 0)) {
        for (let spent = negator; spent < at; spent++)
          if (roles[spent] & Role.FUNCTION_WORD) roles[spent] |= Role.IN_IDIOM;
      }
      if (role & Role.NEGATOR) {
        moods[at] = STATED;
        if (this.isEmphatic(at)) {
          roles[at] = Role.FUNCTION_WORD | Role.IN_IDIOM;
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

  /** "Isn't as good", "not nearly as bright", "doesn't last as long". */
  private likens(at: number): boolean {
    const { roles, tokens } = this;
    const judges = at + 1 < tokens.count && (roles[at + 1] & (Role.OPINION | Role.RELATIVE)) !== 0;
    return judges && (roles[at] & Role.LIKENING) !== 0;
  }

  /** What is said of another thing runs from its name, or from its clause if it is the subject, until the talk returns. */
  private markElsewhere(): void {
    const { targets, starts, ends, count: matches } = this.idiomMatcher;
    const { count, gaps } = this.tokens;
    const { roles, moods, sides, clauses } = this;
    let at = 0;
    for (let match = 0; match < matches; match++) {
      const start = starts[match];
      if (targets[match] <= DENIAL || start < at || roles[start] & Role.IN_IDIOM) continue;
      if (targets[match] === OTHER_THING) {
        const owned = start > 0 && roles[start - 1] & Role.PREPOSITION ? OWNED_PHRASE : 0;
        const from = this.verbFollows(ends[match]) ? at : Math.max(at, start - owned);
        for (let before = start - 1; before >= from && clauses[before] === clauses[start]; before--) {
          moods[before] = ELSEWHERE;
        }
      }
      let clause = clauses[start];
      for (at = start; at < count && sides[at] === sides[start]; at++) {
        if (roles[at] & Role.RELATIVE_PRONOUN) clause = clauses[at];
        else if (at >= ends[match] && (gaps[at] !== SPACE || roles[at] & Role.POINTER)) break;
        const newClause = clauses[at] !== clause;
        if (newClause && (targets[match] === DIGRESSION || clauses[start - 1] === clauses[start])) break;
        moods[at] = ELSEWHERE;
      }
    }
  }

  private verbFollows(from: number): boolean {
    const { count, gaps } = this.tokens;
    for (let at = from; at < count && at <= from + 2 && gaps[at] === SPACE; at++) {
      if (!Role.isThing(this.roles[at])) return (this.roles[at] & Role.LINKING_VERB) !== 0;
    }
    return false;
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
    this.clauses = doubled(this.clauses, count);
  }
}
