import { hasPrice } from "../pages/amounts.ts";

const STOCK = /\b(?:in stock|out of stock|sold out|(?:un)?available|\d+ (?:\w+ )?(?:left|remaining))\b/i;
const NUMBERS = /\d+(?:[.,]\d+)*/g;

type Versions = { before: string; after: string };

/** Whether a block means nothing without its neighbours. */
export const isFigure = (text: string): boolean =>
  text.length < 40 && (hasPrice(text) || STOCK.test(text)) && (text.match(/\p{L}{4,}/gu)?.length ?? 0) < 3;

export const numbersIn = (text: string): string[] => text.match(NUMBERS) ?? [];

/** Both sides of an edit, less the numbers that stayed in their places. */
function withMovedNumbers({ before, after }: Versions): string[] {
  const less = (text: string, others: string[]) => {
    let at = 0;
    return text.replace(NUMBERS, (number) => (number === others[at++] ? "" : number));
  };
  return [less(before, numbersIn(after)), less(after, numbersIn(before))];
}

export const movesNumber = (edit: Versions): boolean => withMovedNumbers(edit).some((text) => /\d/.test(text));

/** A number that counts something, as in "7 days", and not a telephone number or a version. */
export const movesQuantity = (edit: Versions): boolean =>
  withMovedNumbers(edit).some((text) => /\d \p{Ll}/u.test(text));

/** Whether an edit touches a price, a discount or a stock level. No rule sets such an edit aside. */
export function touchesTrade(edit: Versions): boolean {
  const stockOf = (text: string) => STOCK.exec(text)?.[0];
  return (
    stockOf(edit.before) !== stockOf(edit.after) ||
    withMovedNumbers(edit).some((text) => hasPrice(text) || /\d ?%|^\d+[.,]\d\d$/.test(text))
  );
}
