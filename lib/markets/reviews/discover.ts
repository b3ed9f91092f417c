import english from "./data/english.json" with { type: "json" };
import { singular } from "./forms.ts";
import { createEnglishTest } from "./language.ts";
import { createMiner } from "./miner.ts";
import { resolveSpec } from "./spec.ts";
import { SPACE, Tokeniser } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";

export interface DiscoveredFeature {
  /** Fit to be a feature's name in a market file. */
  name: string;
  words: string[];
  /** The share of the sample's English reviews that mention it. */
  share: number;
}

/** How a word, or a pair of words, is used. */
interface Usage {
  phrase: string;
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
}

const READ_LENGTH = 3000;
const LEAST_SHARE = 0.02;
const DESCRIBING = Role.POSITIVE | Role.NEGATIVE | Role.RELATIVE;
const DETERMINERS = new Set(english.determiners);
const LINKING_VERBS = new Set(english.linkingVerbs);
const VAGUE = new Set(english.vagueWords);
const ABSTRACT_HEADS = new Set(english.abstractHeads);

function usages(texts: readonly string[]): Map<string, Usage> {
  const tokens = new Tokeniser();
  const isEnglish = createEnglishTest(tokens);
  const rolesOf = Role.createWordRoles(tokens);
  const all = new Map<string, Usage>();

  for (const text of texts) {
    tokens.read(text, true);
    if (!isEnglish()) continue;
    const { gaps, count, starts } = tokens;
    const words = Array.from(tokens.words.subarray(0, count), (id) => tokens.table.spellings[id]);
    const roles = Array.from(tokens.words.subarray(0, count), rolesOf);
    const joined = (at: number) => at < count && gaps[at] === SPACE;
    const isThing = (at: number) => roles[at] === 0 && /^[a-z]{3,30}$/.test(words[at]) && !LINKING_VERBS.has(words[at]);

    const note = (phrase: string, first: number, last: number) => {
      const usage = all.get(phrase) ?? {
        phrase,
        uses: 0,
        asNoun: 0,
        afterArticle: 0,
        afterThis: 0,
        capitalised: 0,
        judged: 0,
      };
      all.set(phrase, usage);
      const described =
        joined(first) && (roles[first - 1] & DESCRIBING) !== 0 && !(roles[first - 1] & Role.FUNCTION_WORD);
      const opener = described && joined(first - 1) ? first - 2 : first - 1;
      const ends = !joined(last + 1) || !isThing(last + 1);
      const linked = joined(last + 1) && LINKING_VERBS.has(words[last + 1]);
      const verdict = linked && roles.slice(last + 1, last + 5).some((role) => role & DESCRIBING);
      usage.uses++;
      if (joined(first) && DETERMINERS.has(words[opener])) usage.afterArticle++;
      if (ends && (linked || (joined(first) && (described || DETERMINERS.has(words[opener]))))) usage.asNoun++;
      if (ends && joined(first) && (words[opener] === "this" || words[opener] === "these")) usage.afterThis++;
      if (joined(first) && /^[a-z]?[A-Z][a-z]/.test(text.slice(starts[first], starts[first] + 3))) usage.capitalised++;
      if (verdict || (ends && described && roles[first - 1] & (Role.POSITIVE | Role.NEGATIVE))) usage.judged++;
    };
    for (let at = 0; at < count; at++) {
      if (!isThing(at)) continue;
      note(singular(words[at]), at, at);
      if (joined(at) && isThing(at - 1)) note(`${words[at - 1]} ${singular(words[at])}`, at - 1, at);
    }
  }
  return all;
}

function isAspect(
  { phrase, uses, asNoun, afterArticle, afterThis, capitalised, judged }: Usage,
  reviews: number,
): boolean {
  if (VAGUE.has(phrase.split(" ")[0])) return false;
  const often = judged >= Math.max(2, reviews / 200) && judged >= uses * 0.1;
  return (
    often && asNoun >= uses * 0.35 && afterArticle >= uses * 0.15 && afterThis < uses * 0.12 && capitalised < uses * 0.4
  );
}

/** Each aspect under one name: "sound quality" joins "sound", while "service" gives way to "customer service". */
function groupAspects(all: Map<string, Usage>, reviews: number): Map<string, { words: string[]; judged: number }> {
  const aspects = [...all.values()].filter((usage) => isAspect(usage, reviews));
  const isAspectWord = new Set(aspects.map(({ phrase }) => phrase));
  const groups = new Map<string, { words: string[]; judged: number }>();
  const absorbed = new Set<string>();
  const add = (name: string, { phrase, judged }: Usage) => {
    const group = groups.get(name) ?? { words: [name], judged: 0 };
    groups.set(name, { words: [...new Set([...group.words, phrase])], judged: group.judged + judged });
  };
  for (const usage of aspects.filter(({ phrase }) => phrase.includes(" "))) {
    const [modifier, head] = usage.phrase.split(" ");
    const dominant = [modifier, head].filter((word) => usage.uses * 2 > (all.get(word)?.uses ?? 0));
    if (ABSTRACT_HEADS.has(head)) add(singular(modifier), usage);
    else if (dominant.length > 0 || !(isAspectWord.has(modifier) || isAspectWord.has(head))) {
      add(usage.phrase, usage);
      for (const word of dominant) absorbed.add(word);
    }
  }
  for (const usage of aspects) if (!usage.phrase.includes(" ") && !absorbed.has(usage.phrase)) add(usage.phrase, usage);
  return groups;
}

/** The things that reviewers judge, the most talked about first: nouns that often stand beside an opinion word. */
export function discoverFeatures(sample: readonly string[], most = 12): DiscoveredFeature[] {
  const texts = sample.map((text) => text.slice(0, READ_LENGTH));
  const candidates = [...groupAspects(usages(texts), texts.length)]
    .sort((a, b) => b[1].judged - a[1].judged)
    .slice(0, most * 2)
    .map(([name, { words }]) => ({ name: name.replace(" ", "_"), words }));

  const features = Object.fromEntries(candidates.map(({ name, words }) => [name, { type: "opinion" as const, words }]));
  const miner = createMiner(resolveSpec({ features }));
  const mined = texts.map((text) => miner.mine({ text })).filter(({ read }) => read);
  const mentions = new Map<string, number>();
  for (const { feature } of mined.flatMap(({ opinions }) => opinions))
    mentions.set(feature, (mentions.get(feature) ?? 0) + 1);
  return candidates
    .map((feature) => ({ ...feature, mentions: mentions.get(feature.name) ?? 0 }))
    .filter(({ mentions }) => mentions >= Math.max(2, mined.length * LEAST_SHARE))
    .sort((a, b) => b.mentions - a.mentions)
    .slice(0, most)
    .map(({ name, words, mentions }) => ({ name, words, share: mentions / mined.length }));
}
