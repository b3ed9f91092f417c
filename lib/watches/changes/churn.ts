import { type Page, TITLE, type Volatile } from "../pages/page.ts";
import { comparable } from "../pages/text.ts";
import { align, takeAlike } from "./alignment.ts";

/** Whether a page is new or reads differently, and so is worth fetching again at once to see what churns. */
export function pageDiffers(previous: Page | undefined, page: Page): boolean {
  return previous?.fingerprint !== page.fingerprint;
}

/** A time, or a countdown such as "3h 4m 5s", is one number, though only its seconds differ between two fetches. */
const NUMBER = /((?:\d{1,3} ?[dhm] ){1,3}\d{1,2} ?s\b|\d+(?:[.,:]\d+)*)/;
const TOKEN = /\b((?=[a-z]*\d)[a-z\d]+(?:[.,]\d+)*)/i;

/** The text around the numbers in which two versions of a block differ, if they differ in nothing else. */
export function aroundNumbers(first: string, second: string, varying: RegExp = NUMBER): string[] | undefined {
  const [pieces, others] = [first.split(varying), second.split(varying)];
  if (pieces.length !== others.length || pieces.some((piece, at) => at % 2 === 0 && piece !== others[at])) return;
  const parts = [""];
  pieces.forEach((piece, at) => {
    if (piece === others[at]) parts[parts.length - 1] += piece;
    else parts.push("");
  });
  return parts;
}

/** The text that two fetches of a block share: all but the numbers or tokens that differ, or else its outer sentences and labels. */
function stableParts(first: string, second: string): string[] {
  const parts = aroundNumbers(first, second) ?? aroundNumbers(first, second, TOKEN);
  if (parts) return parts;
  const [clauses, otherClauses] = [first, second].map((text) => text.split(/(?<=[.!?:|·]["”]? )/));
  const shortest = Math.min(clauses.length, otherClauses.length);
  let [head, tail] = [0, 0];
  while (head < shortest - 1 && clauses[head] === otherClauses[head]) head++;
  while (head + tail < shortest - 1 && clauses.at(-1 - tail) === otherClauses.at(-1 - tail)) tail++;
  return [clauses.slice(0, head).join(""), clauses.slice(clauses.length - tail).join("")];
}

/** Marks what differs between a page and its immediate refetch: counters, rotating quotes, random picks. */
export function withChurn<Fetched extends Page>(page: Fetched, refetched: Page): Fetched {
  if (refetched.condition !== page.condition || !pageDiffers(page, refetched)) return page;
  const marks = new Map(page.volatile.map((mark) => [mark.block, mark]));
  if (page.title !== refetched.title)
    marks.set(TITLE, { block: TITLE, stable: stableParts(page.title, refetched.title) });
  for (const gap of align(page.blocks.map(comparable), refetched.blocks.map(comparable)).gaps) {
    for (const [block, other] of takeAlike(gap, page.blocks, refetched.blocks)) {
      marks.set(block, { block, stable: stableParts(page.blocks[block], refetched.blocks[other]) });
    }
    for (const block of gap.before) marks.set(block, { block, stable: ["", ""] });
  }
  const offered = ({ offers }: Page) => String(offers.map(({ sku, name }) => sku ?? name).sort());
  return { ...page, volatile: [...marks.values()], rotatesOffers: offered(page) !== offered(refetched) || undefined };
}

export const isWhollyVolatile = (mark?: Volatile): boolean => mark?.stable.every((part) => part === "") ?? false;

/** What a text has between the stable parts, if it has them all. */
function fillings({ stable }: Volatile, text: string): string[] | undefined {
  if (!text.startsWith(stable[0])) return undefined;
  const found: string[] = [];
  let at = stable[0].length;
  for (const [place, part] of stable.slice(1).entries()) {
    const start = place === stable.length - 2 ? text.length - part.length : text.indexOf(part, at);
    if (start < at || !text.startsWith(part, start)) return undefined;
    found.push(text.slice(at, start));
    at = start + part.length;
  }
  return found;
}

const isCounter = (filling: string): boolean => /\d/.test(filling) && !/\D \D/.test(filling);

/** Whether a text is the marked block with other things in its gaps. Only a number can take a counter's place. */
export function fits(mark: Volatile | undefined, marked: string, text: string): boolean {
  const others = mark && fillings(mark, text);
  if (!others) return false;
  return !fillings(mark, marked)?.every(isCounter) || others.every(isCounter);
}
