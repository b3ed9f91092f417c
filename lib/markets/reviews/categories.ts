import type { Domain, FeatureDefinition } from "../market-file/definition.ts";
import files from "./data/vocabularies/categories.json" with { type: "json" };
import { expand, findByName, nameAsWords } from "./forms.ts";

/* The vocabularies' categorical features. They stand apart since answering a question needs them, and no other word list. */

export interface ValueRule {
  name: string;
  match: string[];
  not: string[];
}

export interface ValueSpec extends ValueRule {
  /** Who named the value: the market file, the domain's vocabulary, or a cell that neither of them matches. */
  source: "market" | "vocabulary" | "cell";
}

export interface Category {
  name: string;
  aliases: string[];
  words: string[];
  values: ValueRule[];
}

interface WrittenCategory {
  aliases?: string[];
  words?: string[];
  values: Record<string, { match: string[]; not?: string[] }>;
}

const FILES: Partial<Record<Domain, Record<string, WrittenCategory>[]>> = {
  hotels: [files.hotels, files.lodging],
  rentals: [files.rentals, files.lodging],
  restaurants: [files.restaurants],
};

export function categoriesOf(domain: Domain | undefined): Category[] {
  const written = (domain && FILES[domain]) ?? [];
  return [...new Set(written.flatMap(Object.keys))].map((name) => {
    const parts = written.flatMap((file) => file[name] ?? []);
    return {
      name,
      aliases: parts.flatMap((part) => part.aliases ?? []),
      words: parts.flatMap((part) => expand(part.words)),
      values: parts
        .flatMap((part) => Object.entries(part.values))
        .map(([value, rule]) => ({ name: value, match: expand(rule.match), not: expand(rule.not) })),
    };
  });
}

/** Joins the values that a market file gives a feature with those of its domain. */
export function valuesOf(name: string, feature: FeatureDefinition, domain: Domain | undefined): ValueSpec[] {
  if (feature.type !== "categorical") return [];
  const categories = categoriesOf(domain);
  const known = findByName(categories, name) ?? findByName(categories, feature.column ?? name);
  return resolveValues(feature.values ?? {}, known?.values ?? []);
}

function resolveValues(written: Record<string, { match?: string[]; not?: string[] }>, known: ValueRule[]): ValueSpec[] {
  const unused = new Map(known.map((value) => [nameAsWords(value.name), value]));
  const own = Object.entries(written).map(([name, rule]): ValueSpec => {
    const extended = unused.get(nameAsWords(name));
    unused.delete(nameAsWords(name));
    const match = rule.match ?? [nameAsWords(name)];
    const claimed = new Set(match.map((phrase) => phrase.toLowerCase()));
    return {
      name,
      match: [...match, ...(extended?.match ?? [])],
      not: [...(rule.not ?? []), ...(extended?.not ?? []).filter((phrase) => !claimed.has(phrase))],
      source: "market",
    };
  });
  return [...own, ...[...unused.values()].map((value): ValueSpec => ({ ...value, source: "vocabulary" }))];
}
