/** At most `length` code units, ending in an ellipsis if it was cut, and never in half a character. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const roundedPercent = (share: number): string => `${Math.round(share * 100)}%`;
