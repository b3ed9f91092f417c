import type { Reader } from "./reader.ts";
import { isDigit } from "./tokeniser.ts";
import * as Role from "./word-roles.ts";

const NUMBER = String.raw`(\d\d?(?:[.,]\d)?)`;
const OUT_OF = String.raw`${NUMBER} ?(?:/|out of|(?!or|to|and)\p{L}{2,3}) ?(5|10)(?![\d/]| ?\p{L}*(?:min|hour|day|time))`;
/** "Food: 4/5", "service a 2 out of 10", "Rooms: 3" on a line or in a list, and "Staff ★★☆☆☆". */
const AFTER = new RegExp(
  String.raw`(?:[\s:=(–—-]{0,4}(?:\p{L}{1,4} ){0,2}${OUT_OF}| ?: ?([1-5])(?: stars?)?(?= ?(?:[\n|;]|[,.](?!\d)|$| \p{Lu}))|[\s:–—-]{0,4}([★⭐][★⭐☆\ufe0f]*))`,
  "uy",
);
/** "2/5 for the food". */
const BEFORE = new RegExp(String.raw`(?<![\d/])${OUT_OF} (?:\p{L}{2,4} ){1,2}$`, "u");
const REACH = 3;
const LONGEST_BEFORE = 24;

const decimal = (text: string): number => Number(text.replace(",", "."));

function shareOf([, points, scale, bare, stars]: RegExpExecArray): number | undefined {
  const share = points ? decimal(points) / Number(scale) : (Number(bare) || stars.replace(/[^★⭐]/g, "").length) / 5;
  return share <= 1 ? share : undefined;
}

/** The mark that a reviewer gives to the tokens from `start` to just before `end`, as a share of full marks. */
export function markGiven({ tokens, grammar: { roles } }: Reader, start: number, end: number): number | undefined {
  const { text, starts, ends, count } = tokens;
  for (let at = end; at < count && at < end + REACH && !(roles[at] & Role.JOINER); at++) {
    const code = tokens.initialOf(at);
    if (!isDigit(code) && code !== 0x2605 && code !== 0x2b50) continue;
    AFTER.lastIndex = ends[end - 1];
    const found = AFTER.exec(text);
    if (found) return shareOf(found);
    break;
  }
  for (let at = start - 2; at >= 0 && at >= start - REACH; at--) {
    if (!(roles[at + 1] & Role.PREPOSITION) || !isDigit(tokens.initialOf(at))) continue;
    const found = BEFORE.exec(text.slice(Math.max(0, starts[start] - LONGEST_BEFORE), starts[start]));
    return found ? shareOf(found) : undefined;
  }
  return undefined;
}
