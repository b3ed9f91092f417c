import { type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { firstNamed } from "../pages/document.ts";
import { tidy } from "../pages/text.ts";
import { hasSign } from "./currencies.ts";
import { closest } from "./lines.ts";
import { type Mention, mentionsIn } from "./mentions.ts";
import { BILLING, BUY_BUTTON, FILLER, NO_NAME, PRICE_LIST, RUNS_ON, STATES_PRICE } from "./vocabulary.ts";

const MAX_LABEL = 120;
const MAX_COLUMNS = 20;
const EDGES = /^[^\p{L}\d("“]+|(?:[^\p{L}\d)"”%+]|\(\))+$/gu;

const trimmed = (text: string): string => tidy(text.slice(0, 2 * MAX_LABEL)).replace(EDGES, "");

/** Whether it says anything but "from", "per month" or "incl. VAT". */
export const saysSomething = (text: string): boolean =>
  /\p{L}{2}|\d ?\p{L}|\p{Lo}/u.test(text.replace(BILLING, "").replace(FILLER, ""));

export const mayBeName = (text: string): boolean =>
  text.length <= MAX_LABEL && !hasSign(text) && saysSomething(text) && !NO_NAME.test(text) && !BUY_BUTTON.test(text);

function withoutFinalFiller(text: string): string {
  let rest = trimmed(text);
  for (const { index, 0: filler } of [...rest.matchAll(FILLER)].reverse()) {
    if (index + filler.length >= rest.length && !/^(?:\/|an? |la |el |al |pro )/i.test(filler))
      rest = trimmed(rest.slice(0, index));
  }
  return rest;
}

const isSentence = (text: string): boolean => /[\p{Ll}\d]{3}[.!?] \p{Lu}|\b(?:we|you|I|it|they)\b/u.test(text);

/**
 * What a line itself calls the thing that costs `mention`: nothing if it gives a bare price, and `false` if the amount
 * stands in prose. `from` and `to` bound the part of the line that belongs to it.
 */
export function labelInLine(text: string, mention: Mention, from: number, to: number): string | false {
  // What follows another price, up to a stop, is still about that one.
  const before = text.slice(from, mention.start).replace(from > 0 ? /^[^.;,|·•]*[.;,|·•] / : /^/, "");
  const after = text.slice(mention.end, to);
  if (!saysSomething(before)) {
    // "$29 for up to five users" goes on about the price; "£9 Soup of the day" names a dish.
    const namesIt = saysSomething(after) && !mention.period && /^[ :–—|-]*\p{Lu}/u.test(after);
    return namesIt && !isSentence(after) && mayBeName(trimmed(after)) ? trimmed(after) : after.length < 80 && "";
  }
  const stated = STATES_PRICE.exec(before)?.[1];
  if (stated) return (Boolean(mention.period) || / (?!is )\S+ ?$/.test(before)) && !isSentence(stated) && stated;
  const isSetApart = /(?:[:–—|(-]|\.\.|…) ?(?:from )?$/i.test(before);
  const goesOn = saysSomething(after) && !isSetApart && !/^ ?[(–—|·-]/.test(after);
  if (RUNS_ON.test(before) || isSentence(before) || goesOn || before.length > 2 * MAX_LABEL) return false;
  if (/\b(?:at|only|just) ?$/i.test(before) && before.split(" ").length > 5) return false;
  // A dish is followed by what is in it.
  const [name] = withoutFinalFiller(before).split(/(?<=.{3}) [–—|] (?=.{25})/);
  return name.length <= MAX_LABEL && (NO_NAME.test(name) ? "" : name);
}

const cellsOf = (row?: Element | null): Element[] => row?.children.slice(0, 2 * MAX_COLUMNS).filter(isTag) ?? [];
/** Each cell of a table asks for the same heads. */
const texts = new WeakMap<Element, string>();

function textOf(cell?: Element): string {
  if (!cell) return "";
  if (!texts.has(cell)) texts.set(cell, tidy(textContent(cell).slice(0, 2 * MAX_LABEL)));
  return texts.get(cell) as string;
}

/** A cell's first words, since a plan's cell may go on with a description and a button. */
function headOf(cell?: Element): string {
  const first = cell?.children.find((child) => (isTag(child) ? textOf(child) : textContent(child).trim()));
  return first && isTag(first) && first.name !== "sup" && cell?.children.length !== 1 ? textOf(first) : textOf(cell);
}

/** The heads of a cell's row and column. Where the column's head says "Price", its numbers need no currency. */
export function tableHeads(cell: Element): { row: string; column: string; isPriceColumn: boolean } {
  const cells = cellsOf(cell.parent as Element);
  const table = closest(cell, ({ name }) => name === "table");
  const top = cellsOf(table && firstNamed(table, "tr"));
  const hasAmount = (each: Element) => /^[\d.,–-]+$/.test(textOf(each)) || mentionsIn(textOf(each), []).length > 0;
  const hasHead = top !== undefined && top[0]?.parent !== cell.parent && top.length > 1 && !top.some(hasAmount);
  // Counted from the right, since cells that span rows or columns mostly stand on the left.
  const column = hasHead ? headOf(top.at(cells.indexOf(cell) - cells.length)) : "";
  const label = cells.slice(0, cells.indexOf(cell)).find((each) => /\p{L}{2}/u.test(textOf(each)) && !hasAmount(each));
  return { row: headOf(label), column, isPriceColumn: PRICE_LIST.test(column) || /[$€£]/.test(column) };
}
