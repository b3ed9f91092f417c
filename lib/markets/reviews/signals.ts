import { NEGATED, SUPPOSED, WISHED } from "./grammar.ts";
import { type Reader, squash } from "./reader.ts";
import type { Surroundings } from "./surroundings.ts";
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
  "modifiesObject",
  "impliedOfThing",
  "usedAsVerb",
  "denied",
  "deniedAfter",
  "wished",
  "supposed",
  "forecast",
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
  // The copy is quicker to read than an object that was built key by key.
  ({ ...Object.fromEntries(names.map((name, at) => [name, first + at])) }) as Record<Name, number>;
const Tie = positionsOf(TIES, 0);
const Is = positionsOf(CIRCUMSTANCES, 2 * TIES.length);

/** The roles of a token beyond the clause: it is no thing, and has no other. */
const OUTSIDE = Role.IN_IDIOM | Role.WISH;
const PLAIN_SCORE = 0.3;
const FAINT_WORD = 0.3;
const SHORT_CLAUSE = 7;
const LENGTHS = Float32Array.from({ length: 64 }, (_, tokens) => Math.log(1 + tokens / 10));

/** Describes one mention at a time. */
export class Signals {
  readonly values = new Float32Array(SIGNALS.length);
  private readonly reader: Reader;
  private readonly around: Surroundings;
  private sign = 0;

  constructor(reader: Reader, around: Surroundings) {
    this.reader = reader;
    this.around = around;
  }

  /** Measures the case that the mention just surveyed is praise (a `sign` of 1) or a complaint (-1). */
  measure(sign: number): void {
    const { reader, values, around } = this;
    const { mention, first, last, opinions } = around;
    const { starts, ends, polarities, hints } = reader.mentions;
    this.sign = sign;
    for (let at = 0; at < values.length; at++) values[at] = 0;
    if (reader.isTopic(mention)) {
      for (let at = first; at <= last; at++) this.note(Tie.throughPronoun, opinions[at]);
    } else {
      this.note(Tie.implied, around.implied);
      for (let at = starts[mention]; at < ends[mention] && polarities[mention] === 0; at++) {
        this.note(Tie.attribute, opinions[at]);
      }
      this.placeMention();
      this.describeSentence();
      this.lookBack();
      this.lookAhead();
    }
    let tied = 0;
    for (let tie = 0; tie <= Tie.shortlyAfter; tie++) tied += values[tie];
    const score = Math.max(0, sign * around.score);
    values[Is.bias] = 1;
    values[Is.untied] = Number(tied === 0);
    values[Is.score] = squash(score / 1.5);
    values[Is.strongScore] = squash(score / 5);
    // Learnt weights find opinions that the lexicon lacks, but also lean on plain words, so they are kept apart.
    values[Is.ruledScore] = squash((sign * (around.ruledScore + around.implied)) / 2);
    values[Is.learntWord] = sign > 0 ? around.bestLearnt : -around.worstLearnt;
    values[Is.noRule] = Number(values[Tie.implied] + (sign > 0 ? around.praising : around.faulting) === 0);
    values[Is.sentence] = squash((sign * around.sentenceScore) / 4);
    values[Is.tone] = sign * reader.tone();
    values[Is.neighbours] = (sign * reader.neighbours(mention)) / 2;
    values[Is.length] = LENGTHS[Math.min(last - first, LENGTHS.length - 1)];
    values[Is.hint] = hints[mention];
  }

  /** Whether an opinion of its own side is tied to the mention just measured. */
  get tied(): boolean {
    return this.values[Is.untied] === 0;
  }

  get brief(): boolean {
    return this.values[Is.shortClause] === 1;
  }

  /** Whether an opinion of the other side is tied to the mention just measured. */
  get tiedAgainst(): boolean {
    return this.values.subarray(TIES.length, TIES.length + Tie.shortlyAfter + 1).some((value) => value > 0);
  }

  /** Whether the opposite is plainly stated of the mention just measured: "staff were lovely", "lovely staff, but". */
  get contradicted(): boolean {
    const { values } = this;
    if (values[Is.wished] + values[Is.denied] > 0) return false;
    const against = (tie: number) => values[tie + TIES.length] > 0 && values[tie] === 0;
    return against(Tie.predicate) || values[Is.contrastAfter] === 1 || (against(Tie.implied) && this.isPredicate());
  }

  /** Whether the mention just measured stands in a plain statement, or in one about something else. */
  get incidental(): boolean {
    const { values } = this;
    if (values[Is.untied] === 0 || this.isDeniedOrWished()) return false;
    const isPlain = values[Is.score] < PLAIN_SCORE || values[Is.learntWord] === 0;
    if (values[Is.noRule] === 1 && isPlain && !this.around.partlyRead) return true;
    const { opinionFeatures, mentions } = this.reader;
    const governed = values[Is.objectOfVerb] + values[Is.afterPreposition] > 0;
    return governed && !opinionFeatures[mentions.targets[this.around.mention]]?.people;
  }

  /** Whether little but its grammar makes the mention just measured lean to a side. */
  get wordless(): boolean {
    const { values } = this;
    return values[Is.noRule] === 1 && values[Is.learntWord] < FAINT_WORD && !this.isDeniedOrWished();
  }

  private isDeniedOrWished(): boolean {
    const { values } = this;
    return values[Is.denied] + values[Is.deniedAfter] + values[Is.wished] > 0;
  }

  private isPredicate(): boolean {
    const { roles, clauses } = this.reader.grammar;
    const start = this.reader.mentions.starts[this.around.mention];
    for (let at = start - 1; at >= 0 && start - at <= 4 && clauses[at] === clauses[start]; at--) {
      if (roles[at] & Role.LINKING_VERB) return true;
    }
    return false;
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

  /** A token's roles if it is in a clause, and otherwise none. */
  private roleIn(clause: number, token: number): number {
    const { roles, clauses } = this.reader.grammar;
    return token >= this.around.first && token <= this.around.last && clauses[token] === clause
      ? roles[token]
      : OUTSIDE;
  }

  /** What part the mention plays in its clause. */
  private placeMention(): void {
    const { values } = this;
    const { mention } = this.around;
    const { mentions, grammar } = this.reader;
    const start = mentions.starts[mention];
    const end = mentions.ends[mention];
    const clause = grammar.clauses[start];
    let after = end;
    while (this.roleIn(clause, after) & Role.ABSTRACT_HEAD) after++;
    let before = start - 1;
    while (this.roleIn(clause, before) & (Role.OPINION | Role.RELATIVE | Role.ADVERB)) before--;
    const determined = (this.roleIn(clause, before) & Role.DETERMINER) !== 0;
    const governor = this.roleIn(clause, determined ? before - 1 : before);
    values[Is.opensClause] = Number(governor === OUTSIDE || (governor & (Role.JOINER | Role.CONTRAST)) !== 0);
    if (mentions.polarities[mention] !== 0) {
      values[Is.impliedOfThing] = Number(this.beforeThing(after - 1));
      return;
    }
    const subject = (this.roleIn(clause, after) & Role.LINKING_VERB) !== 0;
    const asVerb =
      (this.roleIn(clause, start - 1) & Role.PERSON) | (this.roleIn(clause, end) & (Role.DETERMINER | Role.PRONOUN));
    values[Is.modifiesThing] = Number(this.beforeThing(after - 1));
    values[Is.modifiesObject] = values[Is.modifiesThing] * (1 - values[Is.opensClause]);
    values[Is.subject] = Number(subject);
    values[Is.afterPreposition] = Number((governor & Role.PREPOSITION) !== 0);
    values[Is.objectOfVerb] = Number(determined && Role.isThing(governor) && !subject);
    values[Is.usedAsVerb] = Number(asVerb !== 0);
    values[Is.bare] = Number(!determined);
    values[Is.denied] = Number(grammar.moods[start] === NEGATED);
  }

  private describeSentence(): void {
    const { values } = this;
    const { mention, first, last } = this.around;
    const { tokens, mentions, grammar } = this.reader;
    const { roles, moods, clauses, sides } = grammar;
    const start = mentions.starts[mention];
    let length = 0;
    for (let at = first; at <= last; at++) {
      if (moods[at] === SUPPOSED) values[Is.supposed] = 1;
      if (clauses[at] !== clauses[start]) continue;
      length++;
      if (moods[at] === WISHED) values[Is.wished] = 1;
      if (roles[at] & Role.FORECAST) values[Is.forecast] = 1;
      if (roles[at] & Role.COMPARATIVE) values[Is.compared] = 1;
      if (roles[at] & Role.PERSON && at < start) values[Is.personActs] = 1;
    }
    values[Is.shortClause] = Number(length <= SHORT_CLAUSE);
    values[Is.question] = Number(tokens.endsQuestion(last));
    values[Is.contrastBefore] = Number(sides[first] !== sides[start]);
    values[Is.contrastAfter] = Number(sides[last] !== sides[start]);
  }

  private lookBack(): void {
    const { first, opinions } = this.around;
    const { roles, clauses } = this.reader.grammar;
    const start = this.reader.mentions.starts[this.around.mention];
    let things = 0;
    let adjacent = true;
    for (let at = start - 1; at >= first; at--) {
      const opinion = opinions[at];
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

  private lookAhead(): void {
    const { last, opinions } = this.around;
    const { roles, clauses } = this.reader.grammar;
    const end = this.reader.mentions.ends[this.around.mention];
    const own = clauses[end - 1];
    let things = 0;
    let linked = false;
    let strayed = false;
    let pronoun = false;
    // "I took the battery out to stop the awful noise" has gone on to a second object.
    let movedOn = false;
    for (let at = end; at <= last; at++) {
      const role = roles[at];
      if (clauses[at] !== clauses[at - 1]) {
        pronoun = clauses[at] === own + 1;
        things = 0;
      }
      const opinion = opinions[at];
      if (clauses[at] !== own) {
        if (opinion !== 0) {
          this.note(pronoun && things === 0 && !this.beforeThing(at) ? Tie.throughPronoun : Tie.otherClause, opinion);
        } else if (Role.isThing(role) || role & Role.PERSON) things++;
      } else if (opinion === 0) {
        if (role & Role.NEGATOR && things <= 1) this.values[Is.deniedAfter] = 1;
        if (role & Role.PERSON || (role & Role.PREPOSITION && linked)) strayed = true;
        if (role & Role.DETERMINER && things > 0 && this.values[Is.objectOfVerb] === 1) movedOn = true;
        if (role & Role.LINKING_VERB) linked = true;
        else if (Role.isThing(role) && !(role & Role.ABSTRACT_HEAD)) things++;
      } else if (things === 0 && !strayed) this.note(linked ? Tie.predicate : Tie.follows, opinion);
      else if (movedOn || (this.beforeThing(at) && !(role & Role.IN_IDIOM))) this.note(Tie.ofAnotherThing, opinion);
      else if (things <= 2 && linked && !strayed) this.note(Tie.laterPredicate, opinion);
      else this.note(things <= 2 ? Tie.shortlyAfter : Tie.sameClause, opinion);
    }
  }
}
