import { type Element, isTag, isText, type Node, type Text } from "domhandler";
import type { Block } from "../pages/outline.ts";
import { tidy } from "../pages/text.ts";
import { CROWNS, CURRENCY_SIGN, hasSign } from "./currencies.ts";
import { STRUCK, UNSTRUCK } from "./mentions.ts";

/** A block, or one table cell of it, as its prices read. */
export interface Line {
  text: string;
  block: number;
  /** Around its first digit. */
  element: Element;
  cell?: Element;
}

const STRUCK_TAGS = new Set(["del", "s", "strike"]);
const STRUCK_CLASS =
  /strike|line-through|crossed|(?:old|was|original|list|previous|former|before)[-_]*price|price[-_]*(?:old|was|original|before)|compare[-_]*(?:at|price)|price\S*--compare|(?:^|\s)(?:old|was)(?:\s|$)/i;
const CENTS_CLASS = /cents|decimal|fraction|sup/i;
const LONE_SIGN = new RegExp(`^(?:${CURRENCY_SIGN})$`, "u");
/** How far above its text an element can be and still be taken to style it. */
const NEAR = 4;

export function* ancestorsOf(node: Node, levels = Infinity): Generator<Element> {
  for (let at = node.parent, left = levels; at && isTag(at) && left > 0; at = at.parent, left--) yield at;
}

export function closest(node: Node, test: (element: Element) => boolean, levels?: number): Element | undefined {
  for (const element of ancestorsOf(node, levels)) if (test(element)) return element;
}

const strikes = ({ name, attribs }: Element): boolean =>
  STRUCK_TAGS.has(name) || /line-through/.test(attribs.style ?? "");
const isNamedStruck = ({ attribs }: Element): boolean =>
  STRUCK_CLASS.test((attribs.class ?? "").replace(/\S*(?:has|no|with)[-_]\S*/g, ""));
const raises = ({ name, attribs }: Element): boolean => name === "sup" || CENTS_CLASS.test(attribs.class ?? "");
const isCell = ({ name }: Element): boolean => name === "td" || name === "th";

function followsBreak(node: Node): boolean {
  const before = node.prev && isText(node.prev) && !node.prev.data.trim() ? node.prev.prev : node.prev;
  return before ? isTag(before) && before.name === "br" : node.parent !== null && followsBreak(node.parent);
}

/** Elements split "$79.99" into pieces, and run a price together with its neighbours. */
function joint(before: string, piece: string, part: Text): string {
  if (/\d$/.test(before) && /^\d\d(?!\d)/.test(piece) && !/[.,]\d\d$/.test(before) && closest(part, raises, 2))
    return ".";
  const continues =
    (/\d ?[.,]$/.test(before) && /^\d/.test(piece)) || (/\d$/.test(before) && /^[.,][\d-]?/.test(piece));
  return before === "" || continues ? "" : " ";
}

export function lineOf(parts: Text[], block: number, shown: string): Line {
  let [text, isStruck] = ["", false];
  for (const part of parts) {
    const piece = tidy(part.data);
    // The watch's ignore rules have taken some text out of what is shown.
    if (!piece || (/\d/.test(piece) && !shown.includes(piece))) continue;
    const struck = Boolean(closest(part, strikes, NEAR) ?? closest(part, isNamedStruck, 2));
    if (struck === isStruck) text += joint(text, piece, part) + piece;
    else text += (struck ? ` ${STRUCK}` : `${UNSTRUCK} `) + piece;
    isStruck = struck;
  }
  const first = parts.find(({ data }) => /\d/.test(data)) ?? parts[0];
  return { text: text.trim(), block, element: first.parent as Element, cell: closest(first, isCell, NEAR) };
}

/** A block's lines. A currency sign that is set in a box of its own is put back beside its number. */
export function linesOf(blocks: Block[], at: number): Line[] {
  const { parts, text } = blocks[at];
  if (LONE_SIGN.test(text)) {
    const isAmount = (block?: Block) => block !== undefined && /^\d[\d.,]*(?: ?\/.{1,20})?$/.test(block.text);
    const first = isAmount(blocks[at + 1]) ? at : isAmount(blocks[at - 1]) ? at - 1 : undefined;
    if (first === undefined) return [];
    const [a, b] = blocks.slice(first, first + 2);
    return [lineOf([...a.parts, ...b.parts], first + 1, `${a.text} ${b.text}`)];
  }
  const groups: Text[][] = [];
  let [cell, hasAmount] = [undefined as Element | undefined, false];
  for (const part of parts) {
    const own = text.includes(" | ") ? closest(part, isCell) : undefined;
    if (groups.length === 0 || own !== cell || (hasAmount && followsBreak(part))) {
      groups.push([]);
      hasAmount = false;
    }
    groups[groups.length - 1].push(part);
    hasAmount ||= hasSign(part.data) || CROWNS.test(part.data) || /\d[.,]\d\d\s*$/.test(part.data);
    cell = own;
  }
  return groups.map((group) => lineOf(group, at, text));
}
