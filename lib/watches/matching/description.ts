import { conversion, readUnit, type Unit } from "../../core/units.ts";
import type { Offer } from "../pages/page.ts";
import { validGtin } from "./codes.ts";
import WORDS from "./data/words.json" with { type: "json" };

/** What matching knows of an offer. */
export type Product = Pick<Offer, "name" | "brand" | "mpn" | "sku" | "gtin" | "price" | "currency" | "period"> & {
  id: string;
};

export type TraitKind = keyof typeof WORDS;

/** A word of a closed class, under one spelling: "gray" and "grau" are the colour "grey". */
export interface Trait {
  kind: TraitKind;
  value: string;
}

export interface Quantity {
  /** The unit to which all of its kind are converted, and its amount in that. */
  base: string;
  amount: number;
  /** As the name has it. */
  written: number;
}

/** A product's name, taken apart. */
export interface Description {
  product: Product;
  /** Runs of letters and runs of digits, from the brand, the name and the part number. */
  tokens: string[];
  /** The tokens with nothing between them, so that "PS-LX350" and "PSLX 350" are one. */
  joined: string;
  /** The tokens that are left without the pack, the quantities and the traits. */
  terms: string[];
  /** Model numbers, joined likewise. */
  codes: string[];
  traits: Trait[];
  quantities: Quantity[];
  pack?: number;
  brand: string;
  mpn: string;
  sku: string;
  gtin?: string;
}

const NAME_LENGTH = 300;

const TRAITS = new Map(
  Object.entries(WORDS).flatMap(([kind, list]) =>
    list.split(", ").flatMap((entry) => {
      const spellings = entry.split(" ");
      const trait = { kind: kind as TraitKind, value: spellings[0] };
      return spellings.map((spelling) => [spelling, trait] as const);
    }),
  ),
);

const ROMAN = ["ii", "iii", "iv", "", "vi", "vii", "viii", "ix"];
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const PACKS = [
  /\b(?:(?:multi)?pack|set|box|case|lot|carton|paquet|caja) (?:of|de) (\d{1,4})\b/,
  /(?<![\p{L}\d.])(\d{1,4})(?:er)?[ /-]?(?:per )?(?:(?:multi)?pack|pk|pcs?|pieces?|count|ct|stuck|stk|box)\b/u,
  /(?<![\p{L}\d.])(\d{1,3}) ?x ?(?=[\d.]+ ?(?:[mc]?l|k?g|(?:fl )?oz)\b)|^(\d{1,3}) ?x (?=\p{L})/u,
  /(?<=\d ?(?:[mc]?l|k?g|oz),? )x ?(\d{1,3})\b/,
];
const QUANTITY = /(?<![\p{L}\d.]|[\p{L}\d]-)(\d+(?:\.\d+)?)[ -]?(fl\.? ?oz\b|"|\p{L}{1,10}(?![\p{L}\d]))(?![ -]1\b)/gu;
const BASES = "g mm ml mb w wh mah mhz mbps mp month".split(" ").map((base) => readUnit("", base) as Unit);
const TOKEN = /\p{L}+|\d+(?:\.\d+)?/gu;

const measures = new Map<string, { base: string; factor: number } | undefined>();

function measureOf(word: string): { base: string; factor: number } | undefined {
  if (measures.has(word)) return measures.get(word);
  const unit = readUnit("", word);
  const base = unit && BASES.find((each) => conversion(unit, each));
  const measure = base && { base: base.key, factor: conversion(unit, base) as number };
  if (measures.size < 10_000) measures.set(word, measure);
  return measure;
}

/** Lower case, without accents, and with one way to write a number. */
function normalised(text = ""): string {
  return text
    .slice(0, NAME_LENGTH)
    .replace(/[™®©]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|(?<=\p{L})['’](?=s\b)|(?<=\d),(?=\d{3}\b)|(?<!\S)0+(?=\d+(?!\S))|(?<=\d)\.0+\b/gu, "")
    .replaceAll("ß", "ss")
    .replaceAll("×", "x")
    .replace(/[”“]|''|′′/g, '"')
    .replace(/(?<=\d),(?=\d)/g, ".")
    .replace(/(?<=[\p{L}\d])\+(?!\S)/gu, " plus");
}

/** One spelling for what shops write in several: "2nd Generation" is "gen 2", and "Mark II" is "mk 2". */
function respelt(text: string): string {
  return text
    .replace(/\b(?:(\d+)[ -])?([1357])[/⁄](2|4|8|16)\b/g, (_, whole = 0, top, bottom) => `${+whole + top / bottom}`)
    .replace(/\b(?:mk)?(i{2,3}|iv|vi{1,3}|ix)\b/g, (_, numeral) => `${ROMAN.indexOf(numeral) + 2}`)
    .replace(
      /\b(?:(\d+)(?:st|nd|rd|th|\.)|(first|second|third|fourth|fifth))[ -]gen(?:eration)?\b/g,
      (_, digits, word) => {
        return `gen ${digits ?? ORDINALS.indexOf(word) + 1}`;
      },
    )
    .replace(/\b(?:extra|x)[ -](large|small)\b/g, (_, size) => `x${size[0]}`)
    .replace(/\btwin ?pack\b/, "2 pack");
}

const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];
const joinedOf = (text?: string): string => (text ? tokensOf(normalised(text)).join("") : "");
const isCode = (chunk: string): boolean => chunk.length >= 4 && /\d/.test(chunk) && !/^(?:19|20)\d\d$|\./.test(chunk);

export function describe(product: Product): Description {
  const name = normalised(product.name);
  const [brand, sku] = [joinedOf(product.brand), joinedOf(product.sku)];
  // A part number without a digit is a placeholder, such as "N/A".
  const mpn = /\d/.test(product.mpn ?? "") ? joinedOf(product.mpn) : "";
  const inName = tokensOf(name).join("");
  const before = inName.includes(brand) ? "" : normalised(product.brand);
  const after = inName.includes(mpn) ? "" : normalised(product.mpn);

  let rest = respelt(name);
  let pack: number | undefined;
  for (const pattern of PACKS) {
    rest = rest.replace(pattern, (...groups) => {
      pack ??= Number(groups[1] ?? groups[2]) || undefined;
      return " ";
    });
  }
  const quantities: Quantity[] = [];
  rest = rest.replace(/(?<=\b[\d.]+)x(?=\d)/g, " x ").replace(QUANTITY, (whole, digits, word) => {
    const measure = measureOf(word);
    if (measure) quantities.push({ base: measure.base, amount: digits * measure.factor, written: Number(digits) });
    return measure ? " " : whole;
  });
  const traits = new Set<Trait>();
  rest = rest.replace(/[\p{L}\d]+/gu, (word, at) => {
    const trait = TRAITS.get(word);
    // The letter in "M-Audio" or "RX7-S" is no size.
    const isAttached = word.length === 1 && /[-.&]/.test(rest.slice(Math.max(0, at - 1), at + 2));
    if (!trait || isAttached) return word;
    traits.add(trait);
    return " ";
  });

  const tokens = tokensOf(`${before} ${name} ${after}`);
  const chunks = rest.split(/[\s,;()[\]]+/).flatMap((chunk) => (/\d/.test(chunk) ? tokensOf(chunk).join("") : []));
  return {
    product,
    tokens,
    joined: tokens.join(""),
    terms: tokensOf(`${before} ${rest}`),
    codes: [...new Set([...chunks, mpn].filter(isCode))],
    traits: [...traits],
    quantities,
    pack,
    brand,
    mpn,
    sku,
    gtin: validGtin(product.gtin) ?? (sku.length >= 12 ? validGtin(product.sku) : undefined),
  };
}
