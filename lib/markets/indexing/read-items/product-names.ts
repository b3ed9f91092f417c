import { measuresAs } from "../../../core/units.ts";
import titleWords from "./title-words.json" with { type: "json" };

/*
 * A shop's title opens with the product and goes on to the offer: "Acme Nova S24 Ultra | 256GB, Black, Unlocked".
 * Titles are one product when their openings agree. A word that is not known counts as part of the product, since
 * to join two products would hide a rival for good, and to part two colours only lengthens a list.
 */

type Sense = keyof typeof titleWords;

const SENSES = new Map(Object.entries(titleWords).map(([sense, words]) => [sense, new RegExp(`^(?:${words})$`)]));
const is = (word: string | undefined, sense: Sense): boolean => (SENSES.get(sense) as RegExp).test(word ?? "");

const BREAK = ",";
/** 64gb, 5.5", 6gb/128gb, 3-inch. */
const MEASURE = /^\d[\d.+]*-?(?:([a-z]+)(?![a-z\d])|["”'])/;
/** What a product comes in several of. Millimetres name a lens, and "M" and "Mi" a line of products. */
const isSize = (word = ""): boolean =>
  is(word, "count") || (!/^m[mi]?$/.test(word) && measuresAs(word, ["g", "cm", "ml", "gb", "mah", "hz", "mp"]));
/** W730 or TS5K names a model by itself, where S6 needs its line: Galaxy S6, Galaxy Tab S6. */
const FULL_CODE = /^(?=.*[a-z])(?:.*\d{3}|[a-z]{2,3}\d+[a-z]*$)/;
/** What parts one model from the next wherever it stands in a title. */
const GENERATION =
  /\b(?:\d+(?:st|nd|rd|th)(?=[ -](?:gen|edition))|gen(?:eration)? ?\d+|(?:mark|mk) ?(?:[ivx]+|\d)|20[0-3]\d(?=\)))\b/g;

function wordsOf(title: string): string[] {
  return title
    .replace(/[,;|()[\]]|\s[-–—/]\s/g, ` ${BREAK} `)
    .replace(/(?<=[a-z]\d{1,2}|\s\d{1,2})\+(?=\s|$)/g, " plus")
    .replace(/\b([a-z]{4,})(\d{1,2})\b/g, "$1 $2")
    .replace(/\b([a-z]{4,}|\d)-(?=[a-z](?:\s|$)|\d+gb)/g, "$1 ")
    .split(/\s+/)
    .filter(Boolean);
}

function hasMeasure(word: string): boolean {
  const [measure, unit] = MEASURE.exec(word) ?? [];
  return measure !== undefined && (unit === undefined || isSize(unit));
}

const isMeasure = (words: string[], at: number): boolean =>
  hasMeasure(words[at]) ||
  (/^[\d.]+$/.test(words[at]) && isSize(words[at + 1]) && !/^(?:x|in|l)$/.test(words[at + 1])) ||
  (isSize(words[at]) && at > 0 && isMeasure(words, at - 1) && /^[\d.]+$/.test(words[at - 1]));

/** The green of "Green Tea" is no option. */
function isColour(words: string[], at: number): boolean {
  if (is(words[at], "shade")) return is(words[at + 1], "colour");
  return is(words[at], "colour") && (at + 1 === words.length || endsProduct(words, at + 1));
}

const isOption = (words: string[], at: number): boolean =>
  isMeasure(words, at) || is(words[at], "offer") || isColour(words, at);

const endsProduct = (words: string[], at: number): boolean =>
  words[at] === BREAK || is(words[at], "kind") || is(words[at], "link") || isOption(words, at);

/** A series prefix comes and goes (DSC-W730, W730), and after one a last letter is the colour (DMC-TS5K). */
function codeOf(word: string): string {
  const [code] = word.split("/");
  const bare = code.replace(/^[a-z]{2,3}-(?=[a-z]+\d)/, "");
  return (bare === code ? code : bare.replace(/^([a-z]{2,}\d+)[a-z]$/, "$1")).replaceAll("-", "");
}

/** The words that name the model, if the title opens with one, and where they end. */
function modelIn(words: string[]): { model: string[]; end: number } | undefined {
  let at = 1;
  while (at < words.length && endsProduct(words, at) && !is(words[at], "link")) at++;
  const model = [words[0]];
  let isCoded = false;
  for (; at < words.length && !endsProduct(words, at); at++) {
    const word = words[at];
    if (/mm$|^f\//.test(word) && !isCoded) return undefined;
    if (!/\d/.test(word)) {
      if (word !== model.at(-1)) model.push(word);
      continue;
    }
    const code = codeOf(word);
    // After the model, a long code is the maker's number for one carrier's or one colour's version.
    if (isCoded && (FULL_CODE.test(code) || /mm$/.test(word)) && !/^(?:19|20)\d\d$/.test(code)) continue;
    if (!isCoded && FULL_CODE.test(code)) model.length = 1;
    model.push(code);
    isCoded = true;
  }
  const last = model.at(-1) as string;
  const isLettered = model.length > 2 && (last.length <= 2 || is(last, "edition"));
  return isCoded || isLettered ? { model, end: at } : undefined;
}

/** What a title names, without its colour, size, carrier or condition. */
export function productOf(title: string): string {
  const text = title.slice(0, 300).normalize("NFKC").toLowerCase();
  const words = wordsOf(text);
  const found = words.length > 0 ? modelIn(words) : undefined;
  if (!found) return words.filter((word, at) => word !== BREAK && (at === 0 || !isOption(words, at))).join(" ");
  const rest = words.slice(found.end);
  const extras = rest.findIndex((word) => is(word, "link"));
  const own = extras < 0 ? rest : rest.slice(0, extras);
  const next = own.find((word) => word !== BREAK && !is(word, "kind"));
  const accessory = is(next, "accessory") || is(next, "edition") ? [next] : [];
  const generations = [...text.matchAll(GENERATION)].map(([generation]) => generation.replace(" ", ""));
  return [...found.model, ...accessory, ...new Set(generations)].join(" ");
}

/** Whether a title says more than which product it is. */
export function namesAnOption(title: string): boolean {
  const words = wordsOf(title.slice(0, 300).toLowerCase());
  return words.some((_, at) => at > 0 && isOption(words, at));
}

/** The positions of titles that name one product, in groups of two or more. */
export function groupByProduct(titles: readonly string[]): number[][] {
  const groups = new Map<string, number[]>();
  for (const [at, title] of titles.entries()) {
    const product = productOf(title);
    if (product.includes(" ") && !groups.get(product)?.push(at)) groups.set(product, [at]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}
