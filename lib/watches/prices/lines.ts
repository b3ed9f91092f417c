import { type Element, isTag, isText, type Node, type Text } from "domhandler";
import type { Block } from "../pages/outline.ts";
import { tidy } from "../pages/text.ts";

/** A block, or one table cell or broken line of it. Tabs stand between the texts of different elements. */
export interface Line {
  text: string;
  block: number;
  /** Where each element's text starts. */
  parts: { start: number; element: Element }[];
  cell?: Element;
}

const MAX_BLOCK = 20_000;
const CENTS_CLASS = /cents|decimal|fraction|sup/i;
/** How far above its text an element can be and still be taken to style it. */
export const NEAR = 4;

/** An element and those around it, from the inside out. */
export function around(element: Node | null, levels = Infinity): Element[] {
  const found: Element[] = [];
  for (let at = element; at && isTag(at) && found.length < levels; at = at.parent) found.push(at);
  return found;
}

const raises = ({ name, attribs }: Element): boolean => name === "sup" || CENTS_CLASS.test(attribs.class ?? "");
const isCell = ({ name }: Element): boolean => name === "td" || name === "th";

function followsBreak(node: Node): boolean {
  const before = node.prev && isText(node.prev) && !node.prev.data.trim() ? node.prev.prev : node.prev;
  return before ? isTag(before) && before.name === "br" : node.parent !== null && followsBreak(node.parent);
}

/** Elements split "$79.99" into pieces, and run a price together with its neighbours. */
function joint(before: string, piece: string, part: Text): string {
  const isWhole = /\d$/.test(before) && !/[.,]\d\d$/.test(before);
  const isCents = /^\d\d(?!\d)/.test(piece) && around(part.parent, 2).some(raises);
  if (isWhole && (isCents || (/^\d\d$/.test(piece) && /(?:^|\t|\p{Sc})\d+$/u.test(before)))) return ".";
  const continues = (/\d[.,]$/.test(before) && /^\d/.test(piece)) || (/\d$/.test(before) && /^[.,]/.test(piece));
  return before === "" || continues ? "" : "\t";
}

/** The lines of the block at `at`. It may be given as several blocks, over which one price is spread. */
export function linesOf(blocks: Block[], at: number): Line[] {
  const lines: Line[] = [];
  for (const { parts, text } of blocks.filter((block) => block.text.length <= MAX_BLOCK)) {
    for (const part of parts) {
      const piece = tidy(part.data);
      // The watch's ignore rules have taken some text out of what is shown.
      if (!piece || (/\d/.test(piece) && !text.includes(piece))) continue;
      const cell = around(part.parent, text.includes(" | ") ? Infinity : NEAR).find(isCell);
      if (lines.length === 0 || lines[lines.length - 1].cell !== cell || followsBreak(part))
        lines.push({ text: "", block: at, parts: [], cell });
      const line = lines[lines.length - 1];
      line.text += joint(line.text.slice(-12), piece, part);
      line.parts.push({ start: line.text.length, element: part.parent as Element });
      line.text += piece;
    }
  }
  return lines;
}
