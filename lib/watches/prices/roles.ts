/* The first choice: whether an amount is a current price, a former one, or a saving, a fee, an instalment or the like. */
import { countOf, groupBy } from "../pages/text.ts";
import type { Amount } from "./amounts.ts";
import { holds, type Layout, labelOf } from "./layout.ts";
import { around, NEAR } from "./lines.ts";
import { bucket, type Features, matching } from "./model.ts";
import { cuesIn, saysSomething } from "./vocabulary.ts";

const STYLES = {
  struck: /^(?:del|s|strike) |strike|line-through|crossed/i,
  former: /(?<![a-z])(?:old|was|original|previous|former|before|rrp|msrp)(?![a-z])|(?:old|was|list)[-_]?price|compare/i,
  price: /price|amount|cost|money/i,
};
const MARKS_BEFORE = { minus: /(?:^|\()[-−]$/, plus: /[+<>~≈]\s?$/, apart: /(?:[:–—|]|\.\.|…| -)\s?$/, bracket: /\($/ };
const MARKS_AFTER = { scale: /^(?:\+(?! ?\p{L})|[kmb]n?(?!\p{L}))/iu, per: /^\s?(?:\/|per )/, lower: /^[ ,]+\p{Ll}/u };
const JOINTS = { range: /^\s?(?:[-–—]|to|bis|à)\s?$/, slash: /^\s?\/\s?$/ };

/** Whether two amounts stand side by side, with nothing between them that could name the second. */
export const areAdjacent = (first?: Amount, second?: Amount): boolean =>
  Number(second?.line.block) - Number(first?.line.block) <= 1 &&
  first?.line.cell === second?.line.cell &&
  first?.isRevealed === second?.isRevealed &&
  !saysSomething(second?.before ?? "") &&
  (first?.line === second?.line || !saysSomething(first?.after ?? ""));

/** How an amount is styled, and the kinds of word that stand around it. */
function marksOf({ before, after, end, line, element, heads }: Amount, layout: Layout): string[] {
  const isBare = !saysSomething(before) && !saysSomething(after) && !heads;
  // A bare figure can have a caption, in the box that holds just the two.
  const box = layout.regionsAround(line.block).find(({ start, end }) => end - start > 1);
  const beside = (step: number) => {
    const isCaption = isBare && box && holds(box, line.block + step) && (step < 0 || box.end - box.start === 2);
    return (isCaption && /^\D{1,40}$/.exec(layout.blocks[line.block + step].text)?.[0]) || "";
  };
  const styles = around(element, NEAR).flatMap((each, level) => {
    // "has-compare-price" is said of the box around both prices.
    const label = `${labelOf(each).replace(/\S*(?:has|no|with)[-_]\S*/g, "")} ${each.attribs.style ?? ""}`;
    return matching(STYLES, label).filter((style) => level < 2 || style === "struck");
  });
  // A few words between two amounts belong to the second.
  const own = after.length < 25 && end + after.length < line.text.length ? "" : after;
  const marks = [
    ...styles.map((style) => `style ${style}`),
    ...cuesIn(before.slice(-60)).map(({ cue, isLast }) => `${isLast ? "just before" : "before"} ${cue}`),
    ...cuesIn(own.slice(0, 40)).map(
      ({ cue, isFirst }) => `${isFirst && /^\s?\p{L}/u.test(own) ? "just after" : "after"} ${cue}`,
    ),
    ...cuesIn(heads?.text ?? "").map(({ cue }) => `head ${cue}`),
    ...cuesIn(beside(-1)).map(({ cue }) => `above ${cue}`),
    ...cuesIn(beside(1)).map(({ cue }) => `below ${cue}`),
  ];
  return [...new Set(marks)];
}

/** In any language, "-25%" says which of two amounts is the reduced one. */
function arithmetic({ value, line }: Amount, near: Amount[], { blocks }: Layout): Features {
  const text = blocks.slice(Math.max(0, line.block - 3), line.block + 4).map((block) => block.text);
  const cuts = [...text.join().matchAll(/(\d\d?) ?%/g)].map(([, percent]) => Number(percent));
  const isCut = (from: number, to: number) =>
    to < from && cuts.some((cut) => Math.abs(100 * (1 - to / from) - cut) < 1);
  const values = near.filter((other) => Math.abs(other.line.block - line.block) < 4).map((other) => other.value);
  return [
    values.some((other) => isCut(other, value)) && "cut to this",
    values.some((other) => isCut(value, other)) && "cut from this",
  ];
}

/** What is true of each amount, of its line, and of the amounts in the same field of other records. */
export function roleFeatures(amounts: Amount[], layout: Layout, isArticle: boolean): Features[] {
  const marks = new Map(amounts.map((amount) => [amount, marksOf(amount, layout)]));
  const isDoubting = (mark: string) => /^(?!above).* (?:saving|limit|shipping|instalment|sum|fee|person)$/.test(mark);
  const isPlain = (amount: Amount) => amount.line.text.length < 120 && !marks.get(amount)?.some(isDoubting);
  const counts = countOf(amounts.map(({ line }) => line.block));
  // A name is capitalised or has an element or a cell of its own, where a phrase runs on into its amount.
  const followsName = ({ before, line }: Amount) =>
    (/(?:^|\s)\p{Lu}.{0,40}(?<!\s\p{Ll}{1,5})[^\p{L}\d]+$|\t$/u.test(before) && saysSomething(before)) ||
    (line.cell && counts.get(line.block) === 1);
  const fields = new Map(
    [...groupBy(amounts, ({ field }) => field)].map(([field, peers]) => {
      const [lines, plain] = [new Set(peers.map(({ line }) => line)).size, peers.filter(isPlain)];
      const rises = peers[0].value < 5 && peers.every(({ value }, at) => value >= (peers[at - 1]?.value ?? 0));
      const areMany = (some: Amount[]) => lines > 1 && some.length >= peers.length / 4;
      const [isList, hasNames] = [areMany(plain), areMany(plain.filter(followsName))];
      return [field, { lines, rises, isList, hasNames, hasPaid: peers.some(({ value }) => value > 0) }];
    }),
  );
  const signedShare = amounts.filter(({ form }) => form === "signed").length / amounts.length;
  const lastWord = ({ before }: Amount) => /\p{L}+(?=\P{L}*$)/u.exec(before.slice(-30))?.[0];
  const length = (text: string) => (saysSomething(text) ? bucket(text.trim().split(/\s/).length, 3, 6, 12) : "0");
  return amounts.map((amount, at) => {
    const { before, after, form, value, line, element } = amount;
    const { lines = 1, isList, hasNames, rises, hasPaid } = fields.get(amount.field) ?? {};
    const own = marks.get(amount) ?? [];
    const isNamed = hasNames && followsName(amount) && !saysSomething(after);
    const beside = (side: string, other: Amount) => {
      const order = `${side} ${other.period === amount.period ? Math.sign(value - other.value) : "other period"}`;
      const gap = (side === "follows" ? before : after).trim();
      const isTwin = gap ? matching(JOINTS, gap).join() : labelOf(other.element) === labelOf(element);
      const told = marks.get(other)?.filter((mark) => /^(?:just|style [sf])/.test(mark)) ?? [];
      return [
        order,
        `${order} ${isTwin} ${other.line === line}`,
        `${side} twin ${isTwin} ${told.length}`,
        ...told.map((mark) => `${order} ${mark}`),
      ];
    };
    return [
      ...own.map((mark) => (isNamed ? mark.replace(/just before|before|head/, "in a name") : mark)),
      isNamed && "named",
      ...layout.zonesOf(element, line.block).map((zone) => `zone ${zone} ${zone === "frame" && lines > 1}`),
      ...matching(MARKS_BEFORE, before).map((mark) => `before ${mark}`),
      ...matching(MARKS_AFTER, after).map((mark) => `after ${mark}`),
      ...(amounts[at - 1]?.line === line ? matching(JOINTS, before) : []),
      ...(areAdjacent(amounts[at - 1], amount) ? beside("follows", amounts[at - 1]) : []),
      ...(areAdjacent(amount, amounts[at + 1]) ? beside("precedes", amounts[at + 1]) : []),
      amounts[at - 1]?.line === line &&
        lastWord(amount) &&
        lastWord(amounts[at - 1]) === lastWord(amount) &&
        "worded like the last",
      ...arithmetic(amount, amounts.slice(Math.max(0, at - 2), at + 3), layout),
      `words before ${length(before)}`,
      `words after ${length(after)}`,
      `layout ${length(before) === "0"} ${length(after) === "0"} ${isPlain(amount)} ${/^\s?\p{Lu}/u.test(after)}`,
      `line ${bucket(line.text.length, 80, 160)}`,
      `${form} ${bucket(lines, 1, 2)} ${isList}`,
      form !== "signed" && `${form} among signed ${bucket(signedShare, 0, 0.5)} ${own.includes("style price")}`,
      form !== "signed" && /\d\s?[-–]\s?$/.test(before) && "time",
      form === "whole" && (rises || (value > 1900 && value < 2100)) && "page number or year",
      value === 0 && `nought ${hasPaid}`,
      amount.period && "period",
      isArticle && "article",
    ];
  });
}

/** The options are a current price, a former price and any other amount. */
export const roleOptions = (features: Features): Features[] =>
  ["price", "former", ""].map((role) => (role ? features.map((feature) => feature && `${role}: ${feature}`) : []));
