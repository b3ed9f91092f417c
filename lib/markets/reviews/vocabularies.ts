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

export interface VocabularyFeature {
  name: string;
  /** The type that it usually has. A feature of any type may take its words. */
  type: FeatureType;
  /** Other names of features and columns that mean the same. */
  aliases: string[];
  /** For an opinion, a few words that describe it to the reader. For any other type, the phrases that name it. */
  words: string[];
  /** These hold one of its phrases, but mean something else. */
  not: string[];
  values: ValueRule[];
}

export interface Vocabulary {
  features: VocabularyFeature[];
  /** Whether its markets differ so much that it leans on the general vocabulary. */
  broad: boolean;
}

interface WrittenFeature extends Partial<Pick<VocabularyFeature, "aliases" | "words" | "not">> {
  /** An opinion, if it is left out. */
  type?: string;
}

interface VocabularyFile {
  /** Entries of the general vocabulary, which `features` may describe otherwise. */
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

function load(domain: Domain | undefined): Vocabulary {
  const files = FILES[domain ?? "general"];
  const topics = files.flatMap((file) => file.topics ?? []);
  const written = new Map([
    ...topics.map((name) => [name, GENERAL.features[name]] as const),
    ...files.toReversed().flatMap((file) => Object.entries(file.features)),
  ]);
  const features = [...written].map(([name, { type = "opinion", aliases = [], words, not }]): VocabularyFeature => {
    return { name, type: type as FeatureType, aliases, words: expand(words), not: expand(not), values: [] };
  });
  const categories = categoriesOf(domain).map((one): VocabularyFeature => ({ ...one, type: "categorical", not: [] }));
  return { features: [...features, ...categories], broad: !domain || topics.length > 0 };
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
