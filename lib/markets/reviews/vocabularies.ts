import type { Domain, FeatureType } from "../market-file/definition.ts";
import cameras from "./data/vocabularies/cameras.json" with { type: "json" };
import general from "./data/vocabularies/general.json" with { type: "json" };
import hotels from "./data/vocabularies/hotels.json" with { type: "json" };
import lodging from "./data/vocabularies/lodging.json" with { type: "json" };
import recipes from "./data/vocabularies/recipes.json" with { type: "json" };
import rentals from "./data/vocabularies/rentals.json" with { type: "json" };
import restaurants from "./data/vocabularies/restaurants.json" with { type: "json" };
import { expand, nameAsWords } from "./forms.ts";

/** How reviews speak of one feature. */
export interface Wording {
  /** These name the feature. */
  words: string[];
  /** These name it only where an opinion stands near them: "the restaurant was superb". */
  hints: string[];
  /** These name it and judge it at once: "spotless", "pricey". */
  praise: string[];
  complaints: string[];
  /** These hold one of its phrases, but mean something else. */
  not: string[];
  /** A rule's `words` mean something else when one of its `near` stands close by in their clause. */
  unless: { words: string[]; near: string[] }[];
  /** These judge it when they stand near it: "long" for a battery, "high" for a price. */
  good: string[];
  bad: string[];
}

export interface ValueRule {
  name: string;
  match: string[];
  not: string[];
}

export interface VocabularyFeature extends Wording {
  name: string;
  /** The type that it usually has. A feature of any type may take its words. */
  type: FeatureType;
  /** Other names of features and columns that mean the same. */
  aliases: string[];
  values: ValueRule[];
}

export interface Vocabulary {
  /** Phrases that mark a review as belonging to the domain. */
  signs: string[];
  features: VocabularyFeature[];
}

interface WrittenFeature extends Partial<Wording> {
  type: string;
  aliases?: string[];
  values?: Record<string, { match: string[]; not?: string[] }>;
}

interface VocabularyFile {
  signs?: string[];
  features: Record<string, WrittenFeature>;
}

const price = { features: { price: general.features.price } };

const FILES: Record<Domain | "general", VocabularyFile[]> = {
  hotels: [hotels, lodging, price],
  rentals: [rentals, lodging, price],
  restaurants: [restaurants],
  cameras: [cameras, price],
  recipes: [recipes, price],
  general: [general],
};

function merge(name: string, parts: WrittenFeature[]): VocabularyFeature {
  const all = (key: Exclude<keyof Wording, "unless">) => [...new Set(parts.flatMap((part) => expand(part[key])))];
  return {
    name,
    type: parts[0].type as FeatureType,
    aliases: parts.flatMap((part) => part.aliases ?? []),
    words: all("words"),
    hints: all("hints"),
    praise: all("praise"),
    complaints: all("complaints"),
    not: all("not"),
    unless: parts
      .flatMap((part) => part.unless ?? [])
      .map(({ words, near }) => ({ words: expand(words), near: expand(near) })),
    good: all("good"),
    bad: all("bad"),
    values: parts
      .flatMap((part) => Object.entries(part.values ?? {}))
      .map(([value, rule]) => ({ name: value, match: expand(rule.match), not: expand(rule.not) })),
  };
}

const loaded = new Map<string, Vocabulary>();

/** A domain's vocabulary. Without a domain, what holds for products of most kinds. */
export function vocabularyOf(domain?: Domain): Vocabulary {
  const key = domain ?? "general";
  const files = FILES[key];
  const vocabulary = loaded.get(key) ?? {
    signs: files.flatMap((file) => file.signs ?? []),
    features: [...new Set(files.flatMap((file) => Object.keys(file.features)))].map((name) =>
      merge(
        name,
        files.flatMap((file) => file.features[name] ?? []),
      ),
    ),
  };
  loaded.set(key, vocabulary);
  return vocabulary;
}

const UNIT = / ?\([^()]*\)$| (?:g|mg|mcg|µg|iu|rae|usd|eur|gbp|inr)$/;

/** The vocabulary's feature that a feature's or a column's name stands for, whatever its case, separators or unit. */
export function findVocabularyFeature(domain: Domain | undefined, name: string): VocabularyFeature | undefined {
  const { features } = vocabularyOf(domain);
  const wanted = nameAsWords(name).replace(UNIT, "").replace(UNIT, "");
  return (
    features.find((feature) => nameAsWords(feature.name) === wanted) ??
    features.find((feature) => feature.aliases.includes(wanted))
  );
}
