import type { Sections } from "../../../../core/snapshot.ts";
import { mean } from "../../../../core/sums.ts";
import { listed, quoted } from "../../../../core/wording.ts";
import { FUNCTION_WORDS } from "../../../../core/words.ts";
import { brandOf, type Catalogue } from "../../catalogue.ts";
import { listAt } from "../../columns/sections.ts";
import type { SetFeature } from "../../features/set.ts";
import { foldName, type Items } from "../../items.ts";
import { setOf } from "../../profile.ts";
import type { Factor } from "./factor.ts";
import { hasPlaces } from "./place.ts";
import { storeTerms, TermNumbers, Terms } from "./terms.ts";

/** Scripts without spaces give two letters at a time. Chef's, 2.5, Wi-Fi and K-30 are one word each. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:['’]|(?<=\d)\.(?=\d)|(?<=\b\p{L}{1,2})-)[\p{L}\p{N}]+)*/gu;
const MOST_CHARACTERS = 2000;
/** Descriptions are long from this mean number of terms, which is about three sentences. */
const LONG_TERMS = 25;
const WORDS_NAMED = 3;
/** A word that more than this share of the items use, and more than so many, is no reason to name. */
const COMMON = { share: 0.08, items: 4 };
const FAMILIES_FOR_AN_OPTION = 3;
/** Where one variant has an option's word, fewer than this share of the others have it too. */
const OPTION_AGREEMENT = 0.55;
/** A word is a brand's own if chance would rarely give all its uses to that one brand. */
const BY_CHANCE = 0.01;

export const isStopWord = (word: string): boolean => FUNCTION_WORDS.has(foldName(word));

/** What the spellings of a word have in common, or "" for one that says nothing. */
export function wordKey(word: string): string {
  const folded = foldName(word.replace("-", ""));
  if (folded.length < 2 || folded.length > 40 || FUNCTION_WORDS.has(folded)) return "";
  return folded.length > 3 && /[^\ds]s$/.test(folded) ? folded.slice(0, -1) : folded;
}

const wordsIn = (text: string): string[] => text.slice(0, MOST_CHARACTERS).toLowerCase().match(WORD) ?? [];
export const keysIn = (text: string): string[] => wordsIn(text).map(wordKey).filter(Boolean);

/** A product's title starts with its maker. */
function makerOf(catalogue: Catalogue, row: number): string {
  const { definition, items } = catalogue;
  if (definition.items?.brand) return brandOf(catalogue, row) ?? "";
  return definition.items?.variantsByName ? (wordsIn(items.name(row))[0] ?? "") : "";
}

/** A brand's name, and the names of its lines: they would make each item's closest rivals its own stablemates. */
function brandTerms(makers: string[], items: { main: number[] }[], termsIn: (text: string) => number[]): Set<number> {
  const counts = new Map<string, number>();
  const users = new Map<number, { maker: string; count: number }>();
  for (const [row, maker] of makers.entries()) {
    if (!maker) continue;
    counts.set(maker, (counts.get(maker) ?? 0) + 1);
    for (const term of new Set(items[row].main)) {
      const seen = users.get(term) ?? { maker, count: 0 };
      users.set(term, { maker: seen.maker === maker ? maker : "", count: seen.count + 1 });
    }
  }
  const shareOf = (maker: string) => (counts.get(maker) ?? 0) / makers.length;
  const lines = [...users].filter(([, { maker, count }]) => maker && count > 2 && shareOf(maker) ** count < BY_CHANCE);
  // "Acme Coffee" may be a brand, and coffee what every brand sells. A brand's name of one word is only that.
  const names = [...counts]
    .map(([maker, count]) => (count > 1 ? termsIn(maker) : []))
    .filter(({ length }) => length === 1);
  return new Set([...lines.map(([term]) => term), ...names.flat()]);
}

/** Colours, sizes and carriers: words that, in several products, only some of the variants have. */
function optionTerms({ families }: Items, items: { main: number[] }[]): number[] {
  const seen = new Map<number, { families: number; agreement: number }>();
  for (let family = 0; families && family < items.length; family++) {
    const rows = listAt(families.members, family);
    if (rows.length < 2) continue;
    const uses = new Map<number, number>();
    for (const row of rows) for (const term of new Set(items[row].main)) uses.set(term, (uses.get(term) ?? 0) + 1);
    for (const [term, count] of uses) {
      const before = seen.get(term) ?? { families: 0, agreement: 0 };
      seen.set(term, { families: before.families + 1, agreement: before.agreement + (count - 1) / (rows.length - 1) });
    }
  }
  return [...seen].flatMap(([term, { families: count, agreement }]) =>
    count >= FAMILIES_FOR_AN_OPTION && agreement < OPTION_AGREEMENT * count ? term : [],
  );
}

/** How much the words say of what an item is. */
export interface WordsHeader {
  /** They are a place's, or a short name beside a fine-grained kind. Otherwise they count as much as a kind does. */
  wordsAreHints: boolean;
  /** They are a catalogue's long descriptions, which say more than its categories do. */
  wordsAreLong?: boolean;
}

function headerOf(catalogue: Catalogue, items: Record<"main" | "passing", number[]>[], kind?: SetFeature): WordsHeader {
  if (hasPlaces(catalogue)) return { wordsAreHints: true };
  if (mean(items.map(({ passing }) => passing.length)) >= LONG_TERMS)
    return { wordsAreHints: false, wordsAreLong: true };
  return { wordsAreHints: (kind?.values.length ?? 0) >= 20 && mean(items.map(({ main }) => main.length)) < 4 };
}

export function storeWords(
  catalogue: Catalogue,
  about: readonly string[] | undefined,
  kind: SetFeature | undefined,
): { sections?: Sections; header: WordsHeader; brandWords: Set<string> } {
  const numbers = new TermNumbers();
  const byWord = new Map<string, number>();
  function termsIn(text: string): number[] {
    const terms: number[] = [];
    for (const word of wordsIn(text)) {
      let term = byWord.get(word);
      if (term === undefined) {
        const key = wordKey(word);
        term = key ? numbers.of(key, word) : -1;
        byWord.set(word, term);
      }
      if (term >= 0) terms.push(term);
    }
    return terms;
  }
  const { count } = catalogue.items;
  const kindTerms = Array.from({ length: kind?.values.length ?? 0 }, (_, code) => termsIn(kind?.values.at(code) ?? ""));
  const makers = Array.from({ length: count }, (_, row) => makerOf(catalogue, row));
  const items = makers.map((maker, row) => {
    const ownBrand = maker ? termsIn(maker) : [];
    const passing = termsIn(about?.[row] ?? "");
    for (const code of kind?.codes(row) ?? []) passing.push(...kindTerms[code]);
    return { main: termsIn(catalogue.items.name(row)).filter((term) => !ownBrand.includes(term)), passing };
  });
  const brands = brandTerms(makers, items, termsIn);
  const ignored = new Set([...brands, ...optionTerms(catalogue.items, items)]);
  return {
    sections: storeTerms(items, numbers, ignored),
    header: headerOf(catalogue, items, kind),
    brandWords: new Set(Array.from(brands, (term) => numbers.keys[term])),
  };
}

const HINT = (cosine: number): number => Math.sqrt(0.15 + 0.85 * cosine);
const TITLE = (cosine: number): number => 0.07 + 0.93 * cosine;
/** The cosines of long texts lie close together, so they are squared to hold their own against the kind. */
const DESCRIPTION = (cosine: number): number => TITLE(cosine) ** 2;

export function wordsFactor(
  catalogue: Catalogue,
  kind: SetFeature | undefined,
  sections: Sections,
  { wordsAreHints, wordsAreLong }: WordsHeader,
): Factor {
  const terms = new Terms(sections);
  const likenessOf = wordsAreHints ? HINT : wordsAreLong ? DESCRIPTION : TITLE;
  const leastRarity = -Math.log(Math.max(COMMON.share, COMMON.items / catalogue.items.count));
  const texts = catalogue.definition.items?.about?.length ? "names and descriptions" : "names";
  return {
    about: `The words that their ${texts} share. Rare words say more, and brands are left out.`,
    unknown: "no words to compare",
    knows: (row) => terms.knows(row),
    compare(profile) {
      const { row, name = "" } = profile;
      const own = row === undefined ? terms.ofKeys(keysIn(name)) : terms.ofRow(row);
      if (row === undefined ? own.terms.length === 0 : !terms.knows(row)) return undefined;
      const comparison = terms.compare(own, likenessOf);
      let saidOfKind: Set<string> | undefined;
      return {
        ...comparison,
        phrase(rival) {
          saidOfKind ??= new Set(kind ? setOf(profile, kind).flatMap(keysIn) : []);
          const all = terms.shared(own, rival);
          const fresh = all.filter(
            ({ key, rarity }) => rarity > leastRarity && !saidOfKind?.has(key) && /\p{L}/u.test(key),
          );
          const shown = (fresh.length > 0 ? fresh : all).slice(0, WORDS_NAMED).map(({ spelling }) => quoted(spelling));
          if (shown.length === 0) return { text: "no words in common", against: true };
          const telling = fresh.length > 0 && comparison.likeness(rival) >= likenessOf(0.1);
          return { text: `both say ${listed(shown)}`, telling, against: fresh.length === 0 };
        },
      };
    },
  };
}
