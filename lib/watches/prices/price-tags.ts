import type { Element } from "domhandler";
import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Block, Outline } from "../pages/outline.ts";
import { HEADING } from "../pages/page.ts";
import { CROWNS, CURRENCY_SIGN, currencyOf, hasSign, mayWriteCrowns, placesOf } from "./currencies.ts";
import { labelInLine, saysSomething } from "./labels.ts";
import type { Layout, Span } from "./layout.ts";
import { ancestorsOf, closest, type Line, linesOf } from "./lines.ts";
import { type Mention, mentionsIn, periodIn, withSizes } from "./mentions.ts";
import { boxHeads, type Heads, isBareNumber, tableHeads } from "./tables.ts";
import { BILLED_YEARLY, FREE, PRICE_LIST, STATISTIC } from "./vocabulary.ts";

/** One price as a page shows it, with the struck price beside it, over the blocks that it takes. */
export interface PriceTag extends Span {
  element: Element;
  price?: number;
  was?: number;
  larger?: number[];
  currency?: string;
  period?: string;
  /** What its own line, or its row and column, call it. */
  label: string;
  /** It stands beside another price, and nothing says which of them holds. */
  isDoubtful?: boolean;
  isRegular?: boolean;
  /** It holds for those who pay by the year. */
  isYearly?: boolean;
}

/** A price with the name that its place on the page gives it. */
export interface NamedTag extends PriceTag {
  name: string;
  nameBlock?: number;
}

/** Lists that leave the currency out write "9.50", "9,–", "9:-" or "Soup ..... 9". */
const UNSIGNED = /(?:^|[ |])\d{1,4}[.,](?:\d[059]|5|[-–])$|\d:[-–]$|(?:\.\.|…|\|) ?(?!20[23]\d)\d{1,4}$/;
const FEWEST_UNSIGNED = 3;
/** A longer block is prose. */
const MAX_LINE = 400;
const MAX_PRICE_BLOCKS = 3 * MAX_OFFERS_PER_PAGE;
/** "All prices in EUR" */
const CURRENCY_NOTE = new RegExp(`\\b(?:in|en|em) (${CURRENCY_SIGN})(?! ?\\d)`, "u");

interface PriceBlock {
  at: number;
  isUnsigned: boolean;
}

const YEARLY = /annual(?:ly)?|yearly/i;
/** A column of sizes: S, XL or 12". */
const SIZE = /^(?:X*[SML]|\d\d? ?(?:["”]|cm))$/;

/** A switch between ways to pay shows and hides elements that are named for them. */
const isForYear = ({ attribs }: Element): boolean => YEARLY.test(`${attribs.class} ${attribs.id}`);

function tagOf(
  { block, element, text }: Line,
  { amount, currency, period, kind, isRegular, end, larger }: Mention,
  label: string,
): PriceTag {
  return {
    start: block,
    end: block + 1,
    element,
    currency,
    period,
    label,
    larger,
    isRegular,
    isYearly: BILLED_YEARLY.test(text.slice(end)) || [element, ...ancestorsOf(element, 6)].some(isForYear),
    [kind === "price" ? "price" : "was"]: amount,
  };
}

function tagsInCell(line: Line, { row, column }: Heads, places: string[], isList: boolean): PriceTag[] {
  // Under a head that says "Price", numbers need no currency.
  const isPriceColumn = PRICE_LIST.test(column) || /[$€£]/.test(column);
  const isNumber =
    isBareNumber(line.text) &&
    (isPriceColumn || (isList && (!column || SIZE.test(column)) && UNSIGNED.test(`|${line.text}`)));
  // The heads may say that the amount is a fee or a saving.
  const isPrice = [row, column].every((head) => mentionsIn(`${head} $1`, []).at(-1)?.kind !== "other");
  const heads = [row, column.replace(/\(?[$€£]\)?/, "").trim()].filter(
    (head) => saysSomething(head) || SIZE.test(head),
  );
  const both = `${row} | ${column}`;
  return (isPrice ? tagsInLine(line, places, !isNumber) : []).map((tag) => ({
    ...tag,
    label: [...heads, tag.label].filter(Boolean).join(", "),
    currency: tag.currency ?? mentionsIn(column.replace(/[$€£]|[A-Z]{3}/, "$& 1"), places)[0]?.currency,
    period: tag.period ?? periodIn(both.replace(YEARLY, "")) ?? periodIn(both),
    isYearly: tag.isYearly || YEARLY.test(both),
  }));
}

function tagsInLine(line: Line, places: string[], needsSign = true): PriceTag[] {
  const { text } = line;
  const all = withSizes(mentionsIn(text, places, needsSign), text);
  const mentions = needsSign || all[0]?.currency ? all : all.slice(-1);
  const tags: PriceTag[] = [];
  for (const [at, mention] of mentions.entries()) {
    const label = labelInLine(text, mention, mentions[at - 1]?.end ?? 0, mentions[at + 1]?.start ?? text.length);
    const goesOnWithName =
      at + 1 < mentions.length && labelInLine(text, mention, mentions[at - 1]?.end ?? 0, mention.end);
    if (mention.kind === "other") continue;
    const known = goesOnWithName === false ? label : goesOnWithName;
    if (known === false) return at === 0 ? [] : tags;
    tags.push(tagOf(line, mention, known));
  }
  return tags;
}

const isOnSale = ({ attribs }: Element): boolean => /sale|discount|special|promo/i.test(attribs.class ?? "");

/** Whether the tag was taken into the one before it: as its struck price, its sale price, or the same price again. */
function joins(last: PriceTag, tag: PriceTag, isInOneBox: boolean): boolean {
  const isNext = tag.start <= last.end && (tag.label === "" || tag.label === last.label);
  if (!isNext || (tag.period && last.period && tag.period !== last.period)) return false;
  if (
    last.price !== undefined &&
    tag.price !== undefined &&
    last.isYearly !== tag.isYearly &&
    last.price !== tag.price
  ) {
    if (last.start === tag.start) last.period ??= tag.period;
    return false;
  }
  const [lower, higher] = Number(last.price) < Number(tag.price) ? [last, tag] : [tag, last];
  if (
    Number(lower.price) < Number(higher.price) &&
    ((higher.isRegular && !lower.isRegular) ||
      (isInOneBox && [last.element, ...ancestorsOf(last.element, 1)].some(isOnSale)))
  ) {
    Object.assign(higher, { was: higher.price, price: undefined });
  }
  const completes = (last.price === undefined) !== (tag.price === undefined) || tag.price === last.price;
  if (!completes && !isInOneBox) return false;
  if (!completes && tag.currency === last.currency && tag.period === last.period) last.isDoubtful = true;
  last.price ??= tag.price;
  last.was ??= tag.was;
  last.period ??= tag.period;
  last.end = tag.end;
  return true;
}

function joinTags(tags: PriceTag[], blocks: Block[], layout: Layout): PriceTag[] {
  const joined: PriceTag[] = [];
  for (const tag of tags) {
    const last = joined.at(-1);
    // "/month" often has a block of its own.
    const next = blocks[tag.end];
    if (
      next &&
      !hasSign(next.text) &&
      next.text.length < 60 &&
      /^(?:(?:\w+\.? ?)?\/ ?\D|\/|per |a |pro |par |al |por )/i.test(next.text)
    ) {
      tag.period ??= periodIn(next.text);
      tag.isYearly ||= BILLED_YEARLY.test(next.text);
      tag.end++;
    }
    const isInOneBox =
      last !== undefined &&
      (last.start === tag.start ||
        layout.regionsAround(tag.element).some(({ start, end }) => start === last.start && end <= tag.end + 2));
    if (!last || !joins(last, tag, isInOneBox)) joined.push(tag);
  }
  return joined;
}

const isInPriceBox = ({ parts }: Block): boolean =>
  closest(parts[parts.length - 1], ({ attribs }) => /price/i.test(attribs.class ?? ""), 2) !== undefined;

/** "Free" is said of much, and a whole number can count anything. They are prices where they stand in a price's place. */
const isFree = (block: Block): boolean => block.text.length < 16 && FREE.test(block.text) && isInPriceBox(block);
const isWhole = (block: Block): boolean =>
  /^\s*\d{1,4}\s*$/.test(block.parts.at(-1)?.data ?? "") && isInPriceBox(block);

const endsLikeAmount = (text: string): boolean => text.length < 200 && "0123456789-–".includes(text[text.length - 1]);

/** A table of contents looks like a price list, but its numbers are whole and only rise. */
function isContents(lines: string[]): boolean {
  const numbers = lines.map((text) => Number(/(?<![\d][.,]|\d)\d+(?=(?::-)?$)/.exec(text)?.[0]));
  return numbers.every((number, at) => number >= (numbers[at - 1] ?? 0)) && numbers[0] < 5;
}

/** The blocks that may hold prices. Numbers without a currency count on a page that calls itself a menu or price list. */
export function priceBlocks({ blocks, title, language }: Outline, url: string): PriceBlock[] {
  const isSwedish = mayWriteCrowns(placesOf(url, language));
  const isSigned = (text: string) => hasSign(text) || (isSwedish && CROWNS.test(text));
  const found: PriceBlock[] = [];
  for (let at = 0; at < blocks.length && found.length < MAX_PRICE_BLOCKS; at++) {
    const { text } = blocks[at];
    if (text.length <= MAX_LINE && (isSigned(text) || isFree(blocks[at]))) found.push({ at, isUnsigned: false });
    else if (endsLikeAmount(text) && (UNSIGNED.test(text) || isWhole(blocks[at]))) found.push({ at, isUnsigned: true });
  }
  const unsigned = found.filter(({ isUnsigned }) => isUnsigned).map(({ at }) => blocks[at].text);
  const isHead = ({ text, role, linked }: Block) =>
    text.length < 80 && linked === 0 && (role & HEADING || text.includes(" | "));
  const isList =
    unsigned.length >= Math.max(FEWEST_UNSIGNED, found.length / 2) &&
    !isContents(unsigned) &&
    [title, URL.parse(url)?.pathname ?? "", ...[blocks[0], ...blocks.filter(isHead)].map(({ text }) => text)].some(
      (text) => PRICE_LIST.test(text),
    );
  return isList ? found : found.filter(({ isUnsigned }) => !isUnsigned);
}

/** Every price that stands by itself or beside a name. */
export function priceTags(blocks: Block[], found: PriceBlock[], layout: Layout, places: string[]): PriceTag[] {
  const notes = found.some(({ isUnsigned }) => isUnsigned)
    ? blocks.map(({ text }) => CURRENCY_NOTE.exec(text)?.[1])
    : [];
  const noted = currencyOf(notes.find(Boolean), places);
  const tags: PriceTag[] = [];
  for (const { at, isUnsigned } of found) {
    if (tags.length >= 2 * MAX_OFFERS_PER_PAGE) break;
    if (layout.isAside(blocks[at].parts[0].parent as Element)) continue;
    if (!saysSomething(blocks[at].text) && STATISTIC.test(blocks[at + 1]?.text ?? "")) continue;
    if (isFree(blocks[at]))
      tags.push({ start: at, end: at + 1, element: blocks[at].parts[0].parent as Element, price: 0, label: "" });
    for (const line of linesOf(blocks, at)) {
      if (!/\d/.test(line.text) || layout.isAside(line.element)) continue;
      const heads = line.cell ? tableHeads(line.cell) : boxHeads(line.element);
      const own = heads ? tagsInCell(line, heads, places, isUnsigned) : tagsInLine(line, places, !isUnsigned);
      for (const tag of own) tags.push({ ...tag, currency: tag.currency ?? noted });
    }
  }
  // What is free costs nothing in the currency of the rest.
  const usual = tags.find(({ currency }) => currency)?.currency;
  for (const tag of tags) if (tag.price === 0) tag.currency ??= usual;
  return joinTags(tags, blocks, layout);
}
