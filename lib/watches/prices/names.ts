/* The second choice: which text near a price names what it buys. */
import type { Element } from "domhandler";
import { countOf, tidy } from "../pages/text.ts";
import type { Amount } from "./amounts.ts";
import { holds, type Layout, labelOf, linkOf } from "./layout.ts";
import { around, type Line, linesOf } from "./lines.ts";
import { bucket, type Features, matching, scoreOf, type Weights } from "./model.ts";
import { cuesIn, saysSomething, withoutFinalFiller } from "./vocabulary.ts";

export interface Name {
  /** Empty for the option that nothing names the price. */
  text: string;
  block: number;
  link?: string;
  features: Features;
  /** The same for the same field of other records. */
  slot: string;
}

/** An amount, with its role and its name. */
export interface Reading extends Amount {
  features: Features;
  /** The chance that it is the current price of something. */
  chance: number;
  isFormer: boolean;
  name?: Name;
  /** It or its name links to another page. */
  isTile?: boolean;
}

/** How many blocks a name can stand above its price, and below it. */
const REACH = { above: 25, below: 4 };
const MAX_NAME = 200;
/** What is added to a name's score if all other records of the list are named by the same field. */
const AGREEMENT = 6;
const STYLES = { title: /title|name|heading|^(?:dt|b|strong) /i, lesser: /brand|vendor|badge|desc|rating|categor/i };
const BUTTON = /^(?:button|label) |btn|button/i;
const WORDINGS = { lower: /^\p{Ll}+(?!\p{L})/u, sentence: /[.!?]$|\p{Ll}{3}[.!?] \p{Lu}/u, comma: /, \p{Ll}/u };
/** "The Pro plan costs" names the Pro plan, and a dish is followed by what is in it. */
const SUBJECT =
  /^(?:the |our )?(.{2,50}?)(?: (?:costs?|is|starts? (?:at|from)|kostet|coûte)(?: now| only)*$| [–—|-] .{20})/i;

function describe(text: string, element: Element, block: number, kind: string, layout: Layout): Name[] {
  if (text.length > MAX_NAME || !saysSomething(text)) return [];
  const labels = around(element, 3).map(labelOf);
  const isButton = labels.some((label) => BUTTON.test(label));
  const features = [
    ...matching(STYLES, labels.slice(0, 2).join(" ")).map((style) => `style ${style}`),
    ...matching(WORDINGS, text).map((wording) => `wording ${wording}`),
    ...cuesIn(text).map(({ cue, isFirst, isLast }) => `word ${cue} ${isFirst} ${isLast}`),
    `kind ${kind}`,
    `words ${bucket(text.split(" ").length, 1, 3, 6, 12)}`,
    `repeats ${bucket(layout.repeats.get(text) ?? 1, 1, 2)}`,
    isButton && "button",
    block === layout.headline && "headline",
  ];
  const slot = `${kind} ${layout.shapeOf(element)} ${labels[0]}`;
  return [{ text, block, link: linkOf(element), features, slot }];
}

/** The texts of a line from `from` up to `to`: as a whole, by its subject, and element by element. */
function namesIn({ text, parts, block }: Line, from: number, to: number, kind: string, layout: Layout): Name[] {
  const trimmed = (said: string) => (kind === "line" ? tidy(said) : withoutFinalFiller(tidy(said)));
  const own = parts.flatMap(({ start, element }, at) => {
    const said = text.slice(Math.max(start, from), Math.min(to, parts[at + 1]?.start ?? to));
    return saysSomething(said) ? { said, element, how: at === 0 ? "first part" : "later part" } : [];
  });
  if (own.length === 0) return [];
  // What follows another price, up to a stop, is still about that one.
  const whole = text.slice(from, to).replace(kind === "before" && from > 0 ? /^[^.;,|·•]*[.;,|·•] / : /^/, "");
  const subject = kind === "before" && !linkOf(own[0].element) ? SUBJECT.exec(tidy(whole))?.[1] : undefined;
  return [
    { ...own[0], said: whole, how: own.length > 1 ? "parts" : subject ? "sentence" : "whole" },
    { ...own[0], said: subject ?? "", how: "subject" },
    ...(own.length > 1 ? own.slice(0, 6) : []),
  ].flatMap(({ said, element, how }) => describe(trimmed(said), element, block, `${kind}, ${how}`, layout));
}

const termsOf = ({ period, isYearly, isRevealed }: Amount): string => `${period} ${isYearly} ${isRevealed}`;

/** Where a name stands from a price. Their record is the smallest element that holds both. */
function placed(name: Name, price: Amount, neighbours: Amount[], layout: Layout): Name {
  const { block } = price.line;
  const record = layout.regionsAround(block).find((region) => holds(region, name.block));
  const shared = neighbours.filter(({ line }) => !record || holds(record, line.block));
  const alike = shared.filter((other) => termsOf(other) === termsOf(price));
  // With another price in the same field, that element is the list and no record.
  const rivals = alike.filter(({ field }) => field === price.field);
  const scope = rivals.length > 0 ? "list" : shared.length > 0 ? "record of several" : "record";
  const isTaken = alike.some(({ line }) => (line.block - name.block) * (line.block - block) <= 0);
  const where = `${name.block <= block ? "above" : "below"} in ${scope}${isTaken ? ", taken" : ""}`;
  const rank = layout.ranks[name.block];
  const next = rivals.find(({ line }) => line.block > block)?.line.block;
  const features = [
    ...name.features,
    where,
    `${where} at ${bucket(Math.abs(block - name.block), 0, 1, 2, 4, 9)}`,
    `elsewhere, with words ${price.before.length > 20} ${price.after.length > 30}`,
    rank < 7 && `${where}, heading`,
    name.link && `${where}, link`,
    record?.start === name.block && `${where}, opens it`,
    layout.ranks.slice(name.block + 1, block).some((other) => other <= Math.min(6, rank)) && `${scope}, past a heading`,
    rank < 7 &&
      next !== undefined &&
      layout.ranks.slice(block + 1, next + 1).every((each) => each > 6) &&
      "heads others",
    layout.regionsAround(name.block)[0]?.element.name === "li" && record?.element.name !== "li" && "bullet",
  ];
  return { ...name, features, slot: `${where} ${Math.min(3, Math.abs(block - name.block))} ${name.slot}` };
}

/** For each of `prices`, which are among `amounts`, the texts that may name it. */
export function nameOptions(prices: Amount[], amounts: Amount[], layout: Layout): Name[][] {
  const starts = new Map(amounts.toReversed().map(({ line, start }) => [`${line.block} ${line.text}`, start]));
  const cache: Name[][] = [];
  const namesOf = (block: number) => {
    if (!(layout.blocks[block]?.text.length < 2 * MAX_NAME)) return [];
    cache[block] ??= linesOf([layout.blocks[block]], block).flatMap((line) => {
      const start = starts.get(`${block} ${line.text}`);
      return namesIn(line, 0, start ?? line.text.length, start === undefined ? "line" : "priced line", layout);
    });
    return cache[block].slice(0, 12);
  };
  // In "Jug €20 €15" the name stands before the former price.
  const [leads, isPrice] = [new Map<Amount, Amount>(), new Set(prices)];
  for (const [at, amount] of amounts.entries()) {
    const last = amounts[at - 1];
    const follows = last?.line === amount.line && !isPrice.has(last) && !saysSomething(amount.before);
    leads.set(amount, (follows && leads.get(last)) || amount);
  }
  return prices.map((price, at) => {
    const { line, end, after, heads } = price;
    const { start, before } = leads.get(price) as Amount;
    const near = prices.slice(Math.max(0, at - 6), at + 7).filter((other) => other.line !== line);
    const from = Math.max(line.block - REACH.above, prices[at - 4]?.line.block ?? 0);
    const blocks = Array.from({ length: line.block + REACH.below + 1 - from }, (_, step) => from + step);
    const others = blocks.flatMap(namesOf).filter(({ block, slot }) => block !== line.block || slot.startsWith("line"));
    const unplaced = (text: string, slot: string) => ({ text, block: line.block, features: [slot], slot });
    return [
      unplaced("", "no name"),
      ...namesIn(line, start - before.length, start, "before", layout),
      ...namesIn(line, end, end + after.length, "after", layout),
      ...(heads?.name ? [unplaced(heads.name, "heads")] : others.map((name) => placed(name, price, near, layout))),
    ];
  });
}

/** The likeliest name of each price. Records of one list lean to being named by the same field. */
export function pickNames(prices: Amount[], options: Name[][], weights: Weights): Name[] {
  const scores = options.map((names) => names.map(({ features }) => scoreOf(features, weights)));
  const best = (values: number[]) => values.indexOf(Math.max(...values));
  const votes = countOf(prices.map(({ field }, at) => `${field} ${options[at][best(scores[at])].slot}`));
  const sizes = countOf(prices.map(({ field }) => field));
  return prices.map(({ field }, at) => {
    const support = ({ slot }: Name) => (votes.get(`${field} ${slot}`) ?? 0) / ((sizes.get(field) ?? 0) + 2);
    return options[at][best(options[at].map((name, index) => scores[at][index] + AGREEMENT * support(name)))];
  });
}
