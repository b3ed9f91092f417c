import { decodeHTML, decodeHTMLStrict } from "entities";

/** A copy of a cell. Cells are slices of their batch's text, so keeping one for long would keep all of it in memory. */
export const detach = (cell: string): string => (cell.length < 13 ? cell : ` ${cell}`.slice(1));

/** Fixed-width exports pad with NUL, and DOS ends a file with SUB. */
const DEBRIS = [..."\0\x1a\u200b\ufeff\u00a0"];
const ANY_DEBRIS = new RegExp(`[${DEBRIS.join("")}]`);
const ALL_DEBRIS = new RegExp(ANY_DEBRIS, "g");
/** In a long text, a search for each character is several times quicker than one for any. */
const hasDebris = (text: string) =>
  text.length > 1000 ? DEBRIS.some((character) => text.includes(character)) : ANY_DEBRIS.test(text);

/** Exports write `="007"` to make a spreadsheet keep the digits as text. */
const GUARDED_DIGITS = /^="(\d+)"$/;

/** Without what nobody can see in a spreadsheet, and what would keep two spellings of an id apart. */
export const withoutDebris = (text: string): string =>
  hasDebris(text) ? text.replace(ALL_DEBRIS, (character) => (character === "\u00a0" ? " " : "")) : text;

/** Scrapers leave `&amp;` in one row and `&` in the next. Inside a JSON string, a quote must stay escaped. */
function withoutEntities(cell: string): string {
  const escaped = /^\s*[[{].*"/s.test(cell) ? cell.replace(/&(?:quot|#0*34|#x22);/gi, '\\"') : cell;
  return decodeHTMLStrict(escaped).replaceAll("\u00a0", " ");
}

export function trimCell(cell: string): string {
  const text = (cell.includes("&") && cell.includes(";") ? withoutEntities(cell) : cell).trim();
  return text[0] === "=" ? text.replace(GUARDED_DIGITS, "$1") : text;
}

export const cleanCell = (cell: string): string => trimCell(withoutDebris(cell));

const MISSING = new Set([
  ...["", "-", "--", "---", "–", "—", "?", ".", "n/a", "n.a.", "n.a", "na", "n/d", "nan", "null", "nil", "none", "\\n"],
  ...["undefined", "unknown", "unavailable", "not available", "not applicable", "missing", "tbd", "tba", "(blank)"],
  ...["#n/a", "#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!", "<na>"],
  ...["varies", "varies with device", "poa", "on request", "price on request", "call for price", "too low to display"],
  ...["sold out", "out of stock", "currently unavailable", "not specified", "not listed", "no data"],
  ...["no reviews", "no reviews yet", "no rating", "no ratings", "no rating available"],
]);

/** Whether a cell says that there is no value. Not for ids, where `NA` may be Namibia. */
export const isMissing = (cell: string): boolean => cell.length <= 21 && MISSING.has(cell.trim().toLowerCase());

const BLOCK_TAGS = "br|p|div|li|ul|ol|tr|table|h[1-6]|hr|blockquote";
const INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|img|small|big|sup|sub|td|th|tbody|thead|code|pre|html|body|input";
/** Only known tags go, since reviews also say `<3` and `price < quality`. */
const TAG = new RegExp(`</?(?:(${BLOCK_TAGS})|${INLINE_TAGS})(?:\\s[^<>]*)?/?>`, "gi");
const HIDDEN = /<(script|style)\b[^<>]*>[^<]*<\/\1>|<!--[^<>]*-->/gi;

/** The label of the button that unfolds a review, which scrapers take along. */
const UNFOLD = /(?:READ MORE|(?<=[.…!?] ?)(?:Read [Mm]ore|More))$/;

/** A review's text without its markup. Line breaks and paragraphs become `\n`. */
export function htmlToText(cell: string): string {
  const text = cell.includes("<") ? cell.replace(HIDDEN, "").replace(TAG, (_, block) => (block ? "\n" : "")) : cell;
  const plain = (text.includes("&") ? decodeHTML(text, 1).replaceAll("\u00a0", " ") : text).trim();
  return plain.endsWith("ore") || plain.endsWith("ORE") ? plain.replace(UNFOLD, "").trimEnd() : plain;
}
