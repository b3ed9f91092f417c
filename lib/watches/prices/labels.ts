import { tidy } from "../pages/text.ts";
import { hasSign } from "./currencies.ts";
import type { Mention } from "./mentions.ts";
import { BILLING, BUY_BUTTON, FILLER, NO_NAME, RUNS_ON, SELECT, STATES_PRICE } from "./vocabulary.ts";

const MAX_LABEL = 120;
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
  const after = text.slice(mention.end, to).replace(/\P{L}*\p{L}+$/u, (last) => (SELECT.test(last) ? "" : last));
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
