/* Finds every number on a page that may be money. Which of them are prices, and of what, is for the model to say. */
import type { Element } from "domhandler";
import { type Mention, mentionsIn } from "../pages/amounts.ts";
import { readSign } from "../pages/currencies.ts";
import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Block } from "../pages/outline.ts";
import { REVEALED } from "../pages/page.ts";
import { type Layout, labelOf } from "./layout.ts";
import { around, type Line, linesOf } from "./lines.ts";
import { type Heads, headsOf } from "./tables.ts";
import { FREE, periodIn, YEARLY } from "./vocabulary.ts";

export interface Amount extends Mention {
  line: Line;
  element: Element;
  /** Its line's text, as far as the amounts on either side. */
  before: string;
  after: string;
  heads?: Heads;
  /** Amounts in the same field of repeated records share this. */
  field: number;
  period?: string;
  /** It holds for those who pay by the year. */
  isYearly: boolean;
  isRevealed: boolean;
}

const LONE_SIGN = /^(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}|kr|zł|Kč)$/u;
/** Lists that leave the currency out write "9.50", "9,–", "9:-" or "Soup ..... 9". */
const UNSIGNED = /(?:^|[ |])\d{1,4}[.,](?:\d\d?|[-–])$|\d:[-–]$|(?:\.\.|…|\|) ?\d{1,4}$/;
/** "/month" often has a block of its own. */
const GOES_ON = /^(?:(?:\w+\.? ?)?\/ ?\D|\/|(?:per|a|pro|par|al|por|billed) )\D{0,50}$/i;
/** "All prices in EUR", or a column's head "Price (€)". */
const CURRENCY_NOTE = /(?:\b(?:in|en|em) |\()(\p{Sc}|[A-Z]{3}\b)(?! ?\d)/u;
/** A longer line is prose. */
const MAX_LINE = 400;

export function amountsIn(line: Line, layout: Layout, needsSign: boolean): Amount[] {
  const { text, parts, block, cell } = line;
  const free: Mention[] = FREE.test(text) ? [{ value: 0, form: "free", start: 0, end: text.length }] : [];
  const all = [...free, ...mentionsIn(text, layout.countries, needsSign)];
  // Of numbers without a sign, the others are part of the name.
  const mentions = all[0]?.form === "signed" || !/\p{L}{2}/u.test(text) ? all : all.slice(-1);
  const [placed, isRevealed] = [{ ...line, block: layout.placeOf(block) }, (layout.blocks[block].role & REVEALED) > 0];
  return mentions.map((mention, at) => {
    const digit = mention.start + Math.max(0, text.slice(mention.start).search(/\d/));
    const { element } = parts.findLast(({ start }) => start <= digit) ?? parts[0];
    const before = text.slice(mentions[at - 1]?.end ?? 0, mention.start);
    const after = text.slice(mention.end, mentions[at + 1]?.start);
    const heads = headsOf(element, cell);
    const [below = ""] = GOES_ON.exec(layout.blocks[block + 1]?.text ?? "") ?? [];
    const terms = [after.slice(0, 60), /^(?:per )?\p{L}+:\s?$/iu.test(before) ? before : "", below, heads?.text ?? ""];
    const period = terms.map(periodIn).find(Boolean);
    // A switch between ways to pay shows and hides elements that are named for them.
    const isYearly = YEARLY.test([...terms, ...around(element, 7).map(labelOf)].join(" "));
    const field = layout.shapeOf(cell ?? layout.regionsAround(block)[0]?.element ?? element);
    return { ...mention, line: placed, element, before, after, heads, field, period, isYearly, isRevealed };
  });
}

const isInPriceBox = ({ parts }: Block): boolean =>
  around(parts[parts.length - 1].parent, 3).some(({ attribs }) => /price/i.test(attribs.class ?? ""));

/** Numbers without a sign count in an element that is named for a price, and at the ends of a price list's lines. */
export function findAmounts(layout: Layout): Amount[] {
  const { blocks } = layout;
  const amounts: Amount[] = [];
  for (let at = 0; at < blocks.length && amounts.length < 3 * MAX_OFFERS_PER_PAGE; at++) {
    const { text } = blocks[at];
    if (!(/\d/.test(text) || (text.length < 16 && FREE.test(text)))) continue;
    // A sign that is set in a box of its own is put back beside its number.
    const isNumber = /^\d[\d.,]*(?: ?\/.{1,20})?$/.test(text);
    const sign = [at - 1, at + 1].find((other) => isNumber && LONE_SIGN.test(blocks[other]?.text ?? "")) ?? at;
    const isSigned = sign !== at || /\p{Sc}/u.test(text) || mentionsIn(text, layout.countries).length > 0;
    const isBare =
      (UNSIGNED.test(text) && layout.isPriceList) || (!isSigned && text.length < 80 && isInPriceBox(blocks[at]));
    const lines = isSigned || isBare ? linesOf(blocks.slice(Math.min(at, sign), Math.max(at, sign) + 1), at) : [];
    for (const line of lines.slice(0, MAX_OFFERS_PER_PAGE))
      if (line.text.length <= MAX_LINE) amounts.push(...amountsIn(line, layout, !isBare));
  }
  const bare = amounts.filter(({ form }) => form !== "signed");
  const note = bare.length > 0 && blocks.map(({ text }) => CURRENCY_NOTE.exec(text)?.[1]).find(Boolean);
  const usual = (note && readSign(note, layout.countries)) || amounts.find(({ currency }) => currency);
  for (const amount of bare) amount.currency = usual?.currency;
  return amounts.sort((a, b) => a.line.block - b.line.block);
}
