import type { Domain, FeatureDefinition, MarketDefinition } from "../market-file/definition.ts";
import { categoriesOf, type ValueRule, type ValueSpec, valuesOf } from "./categories.ts";
import { nameAsWords } from "./forms.ts";
import { findVocabularyFeature, type VocabularyFeature, vocabularyOf } from "./vocabularies.ts";

export interface FeatureSpec extends Pick<VocabularyFeature, "words" | "not"> {
  name: string;
  opinion: boolean;
  /** The market file's own words for it, beside the vocabulary's. */
  own: string[];
  values: ValueSpec[];
}

/** What to listen for in a market's reviews. It is plain JSON. */
export interface ReviewSpec {
  domain?: Domain;
  features: FeatureSpec[];
}

export interface SpokenNeed {
  feature: string;
  value?: string;
}

/** A topic that takes the entry of a number, such as `price`, is described by its first phrases alone. */
const MOST_TOPIC_WORDS = 4;

/** Joins a market's own words and values with those of its domain. */
export function resolveSpec({ domain, features }: Pick<MarketDefinition, "domain" | "features">): ReviewSpec {
  const named = Object.entries(features).map(([name, feature]) => {
    const column = feature.type === "opinion" ? undefined : feature.column;
    return {
      name,
      feature,
      entry: findVocabularyFeature(domain, name) ?? findVocabularyFeature(domain, column ?? name),
    };
  });
  const opinions = named.filter(({ feature }) => feature.type === "opinion");
  return {
    domain,
    features: named.map(({ name, feature, entry }) => {
      // A market that tells `teacher` from `tutor` doesn't want the thesaurus to join them again.
      const rivals = opinions.filter((other) => other.entry === entry).length;
      const apart = !domain && feature.type === "opinion" && rivals > 1 && name !== entry?.name;
      return resolveFeature(name, feature, domain, apart ? undefined : entry);
    }),
  };
}

/** A spec for every opinion feature of a domain. */
export function domainSpec(domain: Domain): ReviewSpec {
  const opinions = vocabularyOf(domain).features.filter(({ type }) => type === "opinion");
  return resolveSpec({ domain, features: Object.fromEntries(opinions.map(({ name }) => [name, { type: "opinion" }])) });
}

/** Every need that a review can mention, in order: each feature, followed by its values. */
export function needsOf(spec: ReviewSpec): SpokenNeed[] {
  return spec.features.flatMap(({ name: feature, values }) => [
    { feature },
    ...values.map(({ name: value }) => ({ feature, value })),
  ]);
}

function resolveFeature(
  name: string,
  feature: FeatureDefinition,
  domain: Domain | undefined,
  known: VocabularyFeature | undefined,
): FeatureSpec {
  const given = feature.words ?? [];
  const claimed = new Set(given.map((word) => word.toLowerCase()));
  // With no domain, a name alone may mislead: a shoe's "support" is not a help desk.
  const agrees = known && [nameAsWords(known.name), ...known.words].some((word) => claimed.has(word));
  const heard = domain || given.length === 0 || agrees ? known : undefined;
  const value = heard || given.length > 0 ? undefined : valueNamed(name, domain);
  const own = heard || given.length > 0 ? given : [bareName(name)];
  return {
    name,
    opinion: feature.type === "opinion",
    own,
    words: (heard?.words ?? value?.match ?? []).slice(0, feature.type === "opinion" ? MOST_TOPIC_WORDS : undefined),
    not: ((heard ?? value)?.not ?? []).filter((phrase) => !claimed.has(phrase)),
    values: valuesOf(name, feature, domain),
  };
}

const bareName = (name: string): string => nameAsWords(name).replace(/^(?:has|is|offers|with) /, "");

/** A column such as `has_wifi` takes the words of the vocabulary's value `wifi`. */
function valueNamed(name: string, domain: Domain | undefined): ValueRule | undefined {
  const bare = bareName(name);
  return categoriesOf(domain)
    .flatMap(({ values }) => values)
    .find((value) => nameAsWords(value.name) === bare);
}
