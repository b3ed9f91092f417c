import { NEGATED, SUPPOSED, WISHED } from "./grammar.ts";
import { type Reader, squash } from "./reader.ts";
import { SPACE } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";

/** How an opinion word can stand to a mention, here of a screen. */
const TIES = [
  "implied", // "dim", where the vocabulary lists it
  "attribute", // "a poor screen"
  "governs", // "I hate the screen"
  "shortlyBefore", // "hard to read the screen"
  "predicate", // "the screen is poor"
  "follows", // "the screen cracked"
  "laterPredicate", // "the screen on this phone is poor"
  "shortlyAfter", // "the screen shows smudges"
  "sameClause",
  "throughPronoun", // "it has a screen, and it is poor"
  "ofAnotherThing", // "the screen showed a poor signal"
  "otherClause",
] as const;

const CIRCUMSTANCES = [
  "bias",
  "score",
  "strongScore",
  "ruledScore",
  "learntWord",
  "noRule",
  "sentence",
  "opensClause",
  "bare",
  "tone",
  "neighbours",
  "untied",
  "subject",
  "afterPreposition",
  "objectOfVerb",
  "modifiesThing",
  "impliedOfThing",
  "usedAsVerb",
  "denied",
  "deniedAfter",
  "wished",
  "supposed",
  "question",
  "compared",
  "personActs",
  "contrastBefore",
  "contrastAfter",
  "length",
  "shortClause",
  "hint",
] as const;

/** What tells a sentence that judges a feature from one that only names it. Each tie has an "against" for the other side. */
export const SIGNALS: readonly string[] = [...TIES, ...TIES.map((tie) => `${tie}Against`), ...CIRCUMSTANCES];

const positionsOf = <Name extends string>(names: readonly Name[], first: number) =>
  Object.fromEntries(names.map((name, at) => [name, first + at])) as Record<Name, number>;
const Tie = positionsOf(TIES, 0);
const Is = positionsOf(CIRCUMSTANCES, 2 * TIES.length);

const PLAIN_SCORE = 0.3;
const SHORT_CLAUSE = 7;

/** Describes one mention at a time. */
export class Signals {
  readonly values = new Float32Array(SIGNALS.length);
  private readonly reader: Reader;
  private mention = 0;
  private sign = 0;

  constructor(reader: Reader) {
    this.reader = reader;
  }

  /** Measures the case that a mention is praise (a `sign` of 1) or a complaint (-1). `score` is the reader's judgement. */
  measure(mention: number, sign: number, score: number): void {
    const { reader, values } = this;
    const { starts, ends, polarities, hints } = reader.mentions;
    this.mention = mention;
    this.sign = sign;
    values.fill(0);
    const [first, last] = [reader.firstNear(mention), reader.lastNear(mention)];
    if (reader.isTopic(mention)) {
      for (let at = first; at <= last; at++) this.note(Tie.throughPronoun, this.opinionAt(at));
    } else {
      this.note(Tie.implied, reader.implied(mention));
      for (let at = starts[mention]; at < ends[mention] && polarities[mention] === 0; at++) {
        if (reader.cues.ruled[at] !== 0) this.note(Tie.attribute, this.opinionAt(at));
      }
      this.placeMention(first, last);
      this.lookBack(first);
      this.lookAhead(last);
    }
    this.weighWords(first, last);
    let tied = 0;
    for (let tie = 0; tie <= Tie.shortlyAfter; tie++) tied += values[tie];
    values[Is.bias] = 1;
    values[Is.untied] = Number(tied === 0);
    values[Is.score] = squash((sign * score) / 1.5);
    values[Is.strongScore] = squash((sign * score) / 5);
    values[Is.tone] = sign * reader.tone();
    values[Is.neighbours] = (sign * reader.neighbours(mention)) / 2;
    values[Is.length] = Math.log(1 + (last - first) / 10);
    values[Is.hint] = hints[mention];
  }

  /** Whether the mention just measured is the subject of a plain statement of the opposite: "the staff were lovely". */
  get contradicted(): boolean {
    const against = (tie: number) => this.values[tie + TIES.length] > 0 && this.values[tie] === 0;
    return against(Tie.predicate) || (against(Tie.implied) && this.values[Tie.attribute] === 0 && this.isPredicate());
  }

  /** Whether the mention just measured stands in a plain statement, or in one about something else. */
  get incidental(): boolean {
    const { values } = this;
    if (values[Is.untied] === 0 || values[Is.denied] + values[Is.deniedAfter] + values[Is.wished] > 0) return false;
    if (values[Is.noRule] === 1 && values[Is.score] < PLAIN_SCORE) return true;
    // Whoever tells of dealing with something may well be faulting it: "I told the waiter twice".
    return values[Is.objectOfVerb] + values[Is.afterPreposition] > 0 && values[Is.personActs] === 0;
  }

  /** Learnt weights find opinions that the lexicon lacks, but also lean on plain words, so they are kept apart. */
  private weighWords(first: number, last: number): void {
    const { reader, values, mention, sign } = this;
    let ruled = 2 * values[Tie.implied];
    let sentence = 0;
    let rules = ruled;
    for (let at = first; at <= last; at++) {
      const opinion = sign * this.opinionAt(at);
      const score = sign * reader.cues.scores[at];
      sentence += score;
      if (opinion !== 0) {
        ruled += opinion * reader.closeness(mention, at);
        if (opinion > 0) rules++;
      } else if (score > values[Is.learntWord] && !(reader.grammar.roles[at] & Role.FUNCTION_WORD)) {
        values[Is.learntWord] = Math.max(values[Is.learntWord], score * reader.closeness(mention, at));
      }
    }
    values[Is.ruledScore] = squash(ruled / 2);
    values[Is.sentence] = squash(sentence / 4);
    values[Is.noRule] = Number(rules === 0);
  }

  private isPredicate(): boolean {
    const { roles, clauses } = this.reader.grammar;
    const start = this.reader.mentions.starts[this.mention];
    for (let at = start - 1; at >= 0 && start - at <= 4 && clauses[at] === clauses[start]; at--) {
      if (roles[at] & Role.LINKING_VERB) return true;
    }
    return false;
  }

  private opinionAt(token: number): number {
    const { reader } = this;
    const given = reader.forFeature(this.mention, token);
    if (given !== undefined) return given;
    return reader.cues.ruled[token] === 0 ? 0 : reader.cues.scores[token];
  }

  private note(tie: number, opinion: number): void {
    if (opinion === 0) return;
    const signal = opinion * this.sign > 0 ? tie : tie + TIES.length;
    this.values[signal] = Math.max(this.values[signal], squash(Math.abs(opinion) / 2));
  }

  /** Whether a noun follows, which an opinion at this token would describe. */
  private beforeThing(token: number): boolean {
    const { count, gaps } = this.reader.tokens;
    return token + 1 < count && gaps[token + 1] === SPACE && Role.isThing(this.reader.grammar.roles[token + 1]);
  }

  /** What part the mention plays in its clause, and what kind of sentence that is. */
  private placeMention(first: number, last: number): void {
    const { values, mention } = this;
    const { tokens, mentions, grammar } = this.reader;
    const { roles, moods, clauses, sides } = grammar;
    const [start, end] = [mentions.starts[mention], mentions.ends[mention]];
    const roleAt = (at: number) => (at >= first && at <= last && clauses[at] === clauses[start] ? roles[at] : -1);
    const has = (at: number, role: number) => roleAt(at) !== -1 && (roles[at] & role) !== 0;

    let after = end;
    while (has(after, Role.ABSTRACT_HEAD)) after++;
    let before = start - 1;
    while (has(before, Role.OPINION | Role.RELATIVE | Role.ADVERB)) before--;
    const determined = has(before, Role.DETERMINER);
    if (determined) before--;
    const implied = mentions.polarities[mention] !== 0;
    const modifies = this.beforeThing(after - 1);
    values[implied ? Is.impliedOfThing : Is.modifiesThing] = Number(modifies);
    if (!implied) {
      values[Is.subject] = Number(has(after, Role.LINKING_VERB));
      values[Is.afterPreposition] = Number(has(before, Role.PREPOSITION));
      values[Is.objectOfVerb] = Number(determined && Role.isThing(roleAt(before)) && values[Is.subject] === 0);
      values[Is.usedAsVerb] = Number(has(start - 1, Role.PERSON) || has(end, Role.DETERMINER | Role.PRONOUN));
    }
    values[Is.opensClause] = Number(roleAt(before) === -1 || has(before, Role.JOINER | Role.CONTRAST));
    values[Is.bare] = Number(!determined && !implied);
    values[Is.denied] = Number(moods[start] === NEGATED && !implied);
    values[Is.question] = Number(tokens.text[tokens.ends[last]] === "?" || tokens.text[tokens.ends[last] + 1] === "?");
    values[Is.contrastBefore] = Number(sides[first] !== sides[start]);
    values[Is.contrastAfter] = Number(sides[last] !== sides[start]);

    let length = 0;
    for (let at = first; at <= last; at++) {
      if (roles[at] & Role.SUPPOSITION || moods[at] === SUPPOSED) values[Is.supposed] = 1;
      if (clauses[at] !== clauses[start]) continue;
      length++;
      if (moods[at] === WISHED) values[Is.wished] = 1;
      if (roles[at] & Role.COMPARATIVE) values[Is.compared] = 1;
      if (roles[at] & Role.PERSON && at < start) values[Is.personActs] = 1;
    }
    values[Is.shortClause] = Number(length <= SHORT_CLAUSE);
  }

  private lookBack(first: number): void {
    const { roles, clauses } = this.reader.grammar;
    const start = this.reader.mentions.starts[this.mention];
    let things = 0;
    let adjacent = true;
    for (let at = start - 1; at >= first; at--) {
      const opinion = this.opinionAt(at);
      const role = roles[at];
      if (opinion === 0) {
        if (Role.isThing(role)) things++;
        else if (role & Role.FUNCTION_WORD && !(role & (Role.ADVERB | Role.IN_IDIOM))) adjacent = false;
      } else if (clauses[at] !== clauses[start]) this.note(Tie.otherClause, opinion);
      else if (adjacent && things <= 1) this.note(Tie.attribute, opinion);
      else if (things === 0) this.note(Tie.governs, opinion);
      else if (things === 1 && roles[at + 1] & Role.FUNCTION_WORD) this.note(Tie.shortlyBefore, opinion);
      else this.note(this.beforeThing(at) ? Tie.ofAnotherThing : Tie.sameClause, opinion);
    }
  }

  private lookAhead(last: number): void {
    const { roles, clauses } = this.reader.grammar;
    const end = this.reader.mentions.ends[this.mention];
    const own = clauses[end - 1];
    let things = 0;
    let linked = false;
    let strayed = false;
    let pronoun = false;
    for (let at = end; at <= last; at++) {
      const role = roles[at];
      if (clauses[at] !== clauses[at - 1]) {
        pronoun = clauses[at] === own + 1;
        things = 0;
      }
      const opinion = this.opinionAt(at);
      if (clauses[at] !== own) {
        if (opinion !== 0) {
          this.note(pronoun && things === 0 && !this.beforeThing(at) ? Tie.throughPronoun : Tie.otherClause, opinion);
        } else if (Role.isThing(role) || role & Role.PERSON) things++;
      } else if (opinion === 0) {
        if (role & Role.NEGATOR && things <= 1) this.values[Is.deniedAfter] = 1;
        if (role & Role.PERSON || (role & Role.PREPOSITION && linked)) strayed = true;
        if (role & Role.LINKING_VERB) linked = true;
        else if (Role.isThing(role) && !(role & Role.ABSTRACT_HEAD)) things++;
      } else if (things === 0 && !strayed) this.note(linked ? Tie.predicate : Tie.follows, opinion);
      else if (this.beforeThing(at) && !(role & Role.IN_IDIOM)) this.note(Tie.ofAnotherThing, opinion);
      else if (things <= 2 && linked && !strayed) this.note(Tie.laterPredicate, opinion);
      else this.note(things <= 2 ? Tie.shortlyAfter : Tie.sameClause, opinion);
    }
  }
}
