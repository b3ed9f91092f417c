import { writtenForms } from "./forms.ts";
import type { Grammar } from "./grammar.ts";
import { PhraseMatcher } from "./phrases.ts";
import type { FeatureSpec } from "./spec.ts";
import type { Tokeniser } from "./tokeniser.ts";

/** In the measure of `Grammar.positions`: about six words of one clause. */
const NEAR = 10;

type Sense = "kept" | "lost" | "only if judged";

/** Finds the words that their company turns to another sense, as "nearby" does "restaurant" in a hotel's review. */
export class OtherSenses {
  private readonly tokens: Tokeniser;
  private readonly grammar: Grammar;
  /** A rule's `words` have an even target, and its `near` the next one. */
  private readonly matcher: PhraseMatcher;
  private readonly needOfRule: number[] = [];
  private readonly weakens: boolean[] = [];
  private readonly needCount: number;
  private readonly firstWords = new Set<number>();
  private turned: Map<number, Sense> | undefined;

  /** `features` has an entry for each need. */
  constructor(features: readonly (FeatureSpec | undefined)[], tokens: Tokeniser, grammar: Grammar) {
    this.tokens = tokens;
    this.grammar = grammar;
    this.matcher = new PhraseMatcher(tokens);
    this.needCount = features.length;
    for (const [need, feature] of features.entries()) {
      for (const { words, near, unlessJudged = false } of feature?.unless ?? []) {
        const target = 2 * (this.needOfRule.push(need) - 1);
        this.weakens.push(unlessJudged);
        for (const phrase of words.flatMap(writtenForms)) {
          this.matcher.add(phrase, { target });
          this.firstWords.add(this.key(tokens.intern(phrase)[0], need));
        }
        for (const phrase of near.flatMap(writtenForms)) this.matcher.add(phrase, { target: target + 1 });
      }
    }
  }

  /** Call it when the grammar has parsed another text. */
  forget(): void {
    this.turned = undefined;
  }

  /** Whether the tokens from `start` to just before `end` still have the need's sense. */
  senseOf(need: number, start: number, end: number): Sense {
    for (let at = start; at < end; at++) {
      // Most reviews hold no word that a rule could turn, and are spared the search.
      if (!this.firstWords.has(this.key(this.tokens.words[at], need))) continue;
      this.turned ??= this.find();
      const sense = this.turned.get(this.key(at, need));
      if (sense) return sense;
    }
    return "kept";
  }

  private key(wordOrToken: number, need: number): number {
    return wordOrToken * this.needCount + need;
  }

  private find(): Map<number, Sense> {
    const { matcher } = this;
    const turned = new Map<number, Sense>();
    matcher.match();
    for (let match = 0; match < matcher.count; match++) {
      const target = matcher.targets[match];
      if (target % 2 === 0 && (this.hasCompany(match, -1) || this.hasCompany(match, 1))) {
        const key = this.key(matcher.starts[match], this.needOfRule[target / 2]);
        if (turned.get(key) !== "lost") turned.set(key, this.weakens[target / 2] ? "only if judged" : "lost");
      }
    }
    return turned;
  }

  private hasCompany(match: number, step: number): boolean {
    const { starts, targets, count } = this.matcher;
    const { positions, sentences } = this.grammar;
    const from = starts[match];
    for (let other = match + step; other >= 0 && other < count; other += step) {
      const at = starts[other];
      if (sentences[at] !== sentences[from] || Math.abs(positions[at] - positions[from]) > NEAR) break;
      if (targets[other] === targets[match] + 1) return true;
    }
    return false;
  }
}
