import english from "./data/english.json" with { type: "json" };
import { expand } from "./forms.ts";
import type { Grammar } from "./grammar.ts";
import type { ReviewText } from "./review-text.ts";
import { DASH, doubled, FULL_STOP, SPACE, type Tokeniser } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";

const MOST_LINES_IN_A_LIST = 8;
const OPENING = 7;
const DISCLAIMER = new RegExp(
  `^(?:(?:i|we|there|really|honestly|absolutely|have|had) ){0,3}(?:nothing ,|${expand(english.disclaimers).join("|")}) `,
);
const BLANK_LINE = /\n\s*\n/;

/** Finds what stands under "Pros:" or "Cons:", or in a column of likes or dislikes. */
export class Headings {
  /** For each token: 1 among the pros, -1 among the cons, and otherwise 0. */
  signs = new Int8Array(256);
  private readonly tokens: Tokeniser;
  private readonly grammar: Grammar;

  constructor(tokens: Tokeniser, grammar: Grammar) {
    this.tokens = tokens;
    this.grammar = grammar;
  }

  mark({ likedFrom, dislikedFrom }: ReviewText): void {
    const { count } = this.tokens;
    const { roles } = this.grammar;
    if (count > this.signs.length) this.signs = doubled(this.signs, count);
    const liked = this.tokens.firstFrom(likedFrom);
    let sign = 0;
    let until = 0;
    for (let at = 0; at < liked; at++) {
      if (roles[at] & (Role.PROS | Role.CONS) && this.isHeading(at)) {
        sign = roles[at] & Role.PROS ? 1 : -1;
        until = this.endOfList(at, liked);
      }
      this.signs[at] = at < until ? sign : 0;
    }
    if (liked < count) {
      const disliked = this.tokens.firstFrom(dislikedFrom);
      this.markAnswer(1, liked, disliked);
      this.markAnswer(-1, disliked, count);
    }
  }

  /** What follows "Nothing, …" is plain prose, until a "but" or an "except". */
  private markAnswer(sign: number, from: number, to: number): void {
    let start = from;
    if (this.opensWithDisclaimer(from, to)) while (start < to && !(this.grammar.roles[start] & Role.CONTRAST)) start++;
    this.signs.fill(0, from, start).fill(sign, start, to);
  }

  private opensWithDisclaimer(from: number, to: number): boolean {
    const { words, gaps, table } = this.tokens;
    let opening = "";
    for (let at = from; at < Math.min(to, from + OPENING); at++) {
      opening += `${at > from && gaps[at] !== SPACE ? ", " : ""}${table.spellings[words[at]]} `;
    }
    return DISCLAIMER.test(opening);
  }

  isHeading(at: number): boolean {
    const { gaps, count } = this.tokens;
    const { roles } = this.grammar;
    if (!(roles[at] & (Role.PROS | Role.CONS)) || at + 1 >= count || gaps[at + 1] < DASH) return false;
    const opens = gaps[at] >= DASH || (gaps[at - 1] >= DASH && (roles[at - 1] & Role.SUBJECT) !== 0);
    // "Good" alone on a line is a title, and "Good :)" a verdict.
    const before = this.between(at + 1);
    return opens && (roles[at] & Role.OPINION ? /^ ?[:-]/ : /^ ?[:\n–—-]/).test(before);
  }

  /** A heading covers the rest of its sentence or, if it has a line to itself, the lines up to a blank one. */
  private endOfList(heading: number, limit: number): number {
    const { sentences } = this.grammar;
    const ownLine = this.tokens.gaps[heading + 1] === FULL_STOP;
    const last = sentences[heading] + (ownLine ? MOST_LINES_IN_A_LIST : 0);
    let at = heading + 2;
    for (; at < limit && sentences[at] <= last && !this.isHeading(at); at++) {
      if (sentences[at] !== sentences[at - 1] && BLANK_LINE.test(this.between(at))) break;
    }
    return at;
  }

  private between(token: number): string {
    const { text, starts, ends } = this.tokens;
    return text.slice(ends[token - 1], starts[token]);
  }
}
