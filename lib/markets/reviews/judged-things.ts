import english from "./data/english.json" with { type: "json" };
import { singular } from "./forms.ts";
import { Reader } from "./reader.ts";
import { SPACE } from "./tokeniser.ts";
import { TRAINED_WEIGHTS } from "./weights.ts";
import * as Role from "./word-roles.ts";

/** How a word, or a pair of words, is used. */
interface Usage {
  /** Without a plural's ending. It need not be a word: "cookies" gives "cooky". */
  key: string;
  spellings: Map<string, number>;
  uses: number;
  /** At the end of a noun phrase. */
  asNoun: number;
  /** Verbs and people's names don't follow "the". */
  afterArticle: number;
  /** "This phone" is the item itself, while "the screen" is a part of it. */
  afterThis: number;
  capitalised: number;
  /** After an opinion word, or before "is" and one. */
  judged: number;
  /** As "peeling" is in "it keeps peeling". */
  recurring: number;
}

const DESCRIBING = Role.OPINION | Role.RELATIVE;
const VAGUE = new Set(english.vagueWords);
const KEEPS = /^(?:keeps|kept)$/;
const VERDICT_REACH = 4;
const COUNTS = { uses: 0, asNoun: 0, afterArticle: 0, afterThis: 0, capitalised: 0, judged: 0, recurring: 0 };

const keyOf = (word: string): string => singular(word).replace(/ie$/, "y");

function usages(texts: readonly string[]): Map<string, Usage> {
  const reader = new Reader({ features: [] }, TRAINED_WEIGHTS);
  const { tokens, grammar } = reader;
  const all = new Map<string, Usage>();

  for (const text of texts) {
    if (!reader.read({ text }, true).read) continue;
    const { gaps, count, starts, glossed } = tokens;
    const words = Array.from(tokens.words.subarray(0, count), (id) => tokens.table.spellings[id]);
    const roles = Array.from(tokens.words.subarray(0, count), grammar.rolesOf);
    const joined = (at: number) => at < count && gaps[at] === SPACE;
    const isName = (at: number) => Role.isThing(roles[at]) && /^\p{Ll}{3,30}$/u.test(words[at]);

    const note = (key: string, first: number, last: number) => {
      const usage = all.get(key) ?? { key, spellings: new Map(), ...COUNTS };
      all.set(key, usage);
      const spelling = words.slice(first, last + 1).join(" ");
      usage.spellings.set(spelling, (usage.spellings.get(spelling) ?? 0) + 1);
      const before = joined(first) ? roles[first - 1] : 0;
      const described = (before & DESCRIBING) !== 0 && !(before & Role.FUNCTION_WORD);
      const opener = described && joined(first - 1) ? first - 2 : first - 1;
      const determined = joined(first) && (roles[opener] & Role.DETERMINER) !== 0;
      const ends = !joined(last + 1) || !isName(last + 1);
      const linked = joined(last + 1) && (roles[last + 1] & Role.LINKING_VERB) !== 0;
      const verdict = linked && roles.slice(last + 1, last + 1 + VERDICT_REACH).some((role) => role & DESCRIBING);
      usage.uses++;
      if (determined) usage.afterArticle++;
      if (ends && (linked || described || determined)) usage.asNoun++;
      if (ends && determined && roles[opener] & Role.POINTER) usage.afterThis++;
      if (joined(first) && !glossed && /^[a-z]?[A-Z]/.test(tokens.text.slice(starts[first], starts[first] + 2))) {
        usage.capitalised++;
      }
      if (verdict || (ends && described && before & Role.OPINION)) usage.judged++;
      if (joined(first) && first === last && KEEPS.test(words[first - 1]) && spelling.endsWith("ing"))
        usage.recurring++;
    };
    for (let at = 0; at < count; at++) {
      if (isName(at) || (joined(at) && KEEPS.test(words[at - 1]))) note(keyOf(words[at]), at, at);
      if (isName(at) && joined(at) && isName(at - 1)) note(`${words[at - 1]} ${keyOf(words[at])}`, at - 1, at);
    }
  }
  return all;
}

function isJudged(usage: Usage, reviews: number): boolean {
  const { key, uses, asNoun, afterArticle, afterThis, capitalised, judged, recurring } = usage;
  const often = Math.max(2, reviews / 200);
  if (VAGUE.has(key.split(" ")[0])) return false;
  if (recurring >= Math.max(often, uses * 0.3)) return true;
  const isPart = asNoun >= uses * 0.35 && afterArticle >= uses * 0.25 && afterThis < uses * 0.1;
  return isPart && judged >= Math.max(often, uses * 0.15) && capitalised < uses * 0.3;
}

/**
 * The things that reviewers judge, the most judged first and as they are most often spelt: nouns that stand beside
 * an opinion, less names and the item itself, and what a product "keeps" doing.
 */
export function judgedThings(texts: readonly string[]): string[] {
  const all = usages(texts);
  const things = [...all.values()].filter((usage) => isJudged(usage, texts.length));
  const keys = new Set(things.map(({ key }) => key));
  const absorbed = new Set<string>();
  // "Shifter" gives way to "gear shifter" if it seldom stands alone. Otherwise the pair is a kind of shifter.
  for (const { key, uses } of things.filter(({ key }) => key.includes(" "))) {
    const parts = key.split(" ").map(keyOf);
    const dominated = parts.filter((part) => uses * 2 > (all.get(part)?.uses ?? 0));
    const needless = dominated.length === 0 && parts.some((part) => keys.has(part));
    for (const gone of needless ? [key] : dominated) absorbed.add(gone);
  }
  return things
    .filter(({ key }) => !absorbed.has(key))
    .sort((a, b) => b.judged + b.recurring - a.judged - a.recurring)
    .map(({ spellings }) => [...spellings].reduce((best, next) => (next[1] > best[1] ? next : best))[0]);
}
