import type { Domain, FeatureType } from "../market-file/definition.ts";
import { categoriesOf, type ValueRule } from "./categories.ts";
import apps from "./data/vocabularies/apps.json" with { type: "json" };
import cameras from "./data/vocabularies/cameras.json" with { type: "json" };
import electronics from "./data/vocabularies/electronics.json" with { type: "json" };
import general from "./data/vocabularies/general.json" with { type: "json" };
import groceries from "./data/vocabularies/groceries.json" with { type: "json" };
import hotels from "./data/vocabularies/hotels.json" with { type: "json" };
import lodging from "./data/vocabularies/lodging.json" with { type: "json" };
import recipes from "./data/vocabularies/recipes.json" with { type: "json" };
import rentals from "./data/vocabularies/rentals.json" with { type: "json" };
import restaurants from "./data/vocabularies/restaurants.json" with { type: "json" };
import services from "./data/vocabularies/services.json" with { type: "json" };
import software from "./data/vocabularies/software.json" with { type: "json" };
import { expand, findByName } from "./forms.ts";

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
  /** A rule's `words` mean something else when one of its `near` stands close by in their clause. With
   * `unlessJudged`, an opinion of their own still counts: "breakfast was awful and expensive". */
  unless: { words: string[]; near: string[]; unlessJudged?: boolean }[];
  /** These judge it when they stand near it: "long" for a battery, "high" for a price. */
  good: string[];
  bad: string[];
  /** It is about people, so a bad time with them is a complaint: "I had to ask the waiter twice". */
  people: boolean;
}

export interface VocabularyFeature extends Wording {
  name: string;
  /** The type that it usually has. A feature of any type may take its words. */
  type: FeatureType;
  /** Other names of features and columns that mean the same. */
  aliases: string[];
  /** The aliases that a draft may use as its name, where reviewers prefer them: "flavour", "teacher". */
  alsoCalled: string[];
  /** Words of its phrases that other trades use in another sense. Heard by these alone, it is not drafted. */
  borrowed: string[];
  values: ValueRule[];
}

export interface Vocabulary {
  /** Phrases that mark a review as belonging to the domain. */
  signs: string[];
  features: VocabularyFeature[];
  /** Whether its markets differ so much that each needs topics of its own too. */
  broad: boolean;
}

interface WrittenFeature extends Partial<Wording> {
  /** An opinion, if it is left out. */
  type?: string;
  aliases?: string[];
  alsoCalled?: string[];
  borrowed?: string[];
}

interface VocabularyFile {
  signs?: string[];
  /** Entries of the general vocabulary, to which `features` may add. */
  topics?: string[];
  features: Record<string, WrittenFeature>;
}

const GENERAL: VocabularyFile = general;
const price = { features: { price: general.features.price } };

const FILES: Record<Domain | "general", VocabularyFile[]> = {
  hotels: [hotels, lodging, price],
  rentals: [rentals, lodging, price],
  restaurants: [restaurants],
  cameras: [cameras, price],
  recipes: [recipes, price],
  apps: [apps, price],
  software: [software, price],
  electronics: [electronics, price],
  groceries: [groceries, price],
  services: [services, price],
  general: [general],
};

function merge(name: string, parts: WrittenFeature[], values: ValueRule[] = []): VocabularyFeature {
  const all = (key: Exclude<keyof Wording, "unless" | "people">) => [
    ...new Set(parts.flatMap((part) => expand(part[key]))),
  ];
  return {
    name,
    type: (parts[0].type ?? "opinion") as FeatureType,
    aliases: parts.flatMap(({ aliases = [], alsoCalled = [] }) => [...aliases, ...alsoCalled]),
    alsoCalled: parts.flatMap((part) => part.alsoCalled ?? []),
    borrowed: parts.flatMap((part) => part.borrowed ?? []),
    words: all("words"),
    hints: all("hints"),
    praise: all("praise"),
    complaints: all("complaints"),
    not: all("not"),
    unless: parts
      .flatMap((part) => part.unless ?? [])
      .map((rule) => ({ ...rule, words: expand(rule.words), near: expand(rule.near) })),
    good: all("good"),
    bad: all("bad"),
    people: parts.some((part) => part.people),
    values,
  };
}

function load(domain: Domain | undefined): Vocabulary {
  const files = FILES[domain ?? "general"];
  const topics = files.flatMap((file) => file.topics ?? []);
  const names = new Set([...topics, ...files.flatMap((file) => Object.keys(file.features))]);
  const partsOf = (name: string) =>
    [...(topics.includes(name) ? [GENERAL] : []), ...files].flatMap((file) => file.features[name] ?? []);
  return {
    signs: files.flatMap((file) => file.signs ?? []),
    features: [
      ...[...names].map((name) => merge(name, partsOf(name))),
      ...categoriesOf(domain).map(({ name, values, ...rest }) =>
        merge(name, [{ type: "categorical", ...rest }], values),
      ),
    ],
    broad: !domain || topics.length > 0,
  };
}

const loaded = new Map<Domain | undefined, Vocabulary>();

/** A domain's vocabulary. Without a domain, the general one: a thesaurus of the things that people judge. */
export function vocabularyOf(domain?: Domain): Vocabulary {
  const vocabulary = loaded.get(domain) ?? load(domain);
  loaded.set(domain, vocabulary);
  return vocabulary;
}

/** The entry that a feature's or a column's name stands for. A broad domain falls back on the general vocabulary. */
export function findVocabularyFeature(domain: Domain | undefined, name: string): VocabularyFeature | undefined {
  const { features, broad } = vocabularyOf(domain);
  return findByName(features, name) ?? (broad && domain ? findByName(vocabularyOf().features, name) : undefined);
}
