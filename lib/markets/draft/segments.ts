import Papa from "papaparse";
import type { Verdict } from "./column-features.ts";
import { knownNumbers } from "./profile.ts";

export const SEGMENTS_FILE = "segments.csv";

export const SEGMENTS_NOTE =
  `There are no reviews, so nothing yet says what customers ask for. Before you upload, save ${SEGMENTS_FILE} ` +
  'beside the market file, from a search log or a survey. Each row joins needs with " + ", and counts the customers ' +
  "who have them. For example, with made-up counts:";

function exampleNeed({ column, feature }: Verdict, strict: boolean): string[] {
  if (!feature) return [];
  const { name, definition } = feature;
  if (definition.type === "categorical") {
    const [value] = column.counts[0];
    return [/^[^\p{Cc}]{1,40}$/u.test(value) && !value.includes(" + ") ? `${name}=${value}` : name];
  }
  if (definition.type !== "numeric" || !strict) return [name];
  const numbers = knownNumbers(column);
  const median = Number(numbers[numbers.length >> 1].toPrecision(2));
  return [`${name}${definition.better === "lower" ? "<=" : ">="}${median}`];
}

/** A segments file that uses the market's own features, to show the layout. */
export function exampleSegments(verdicts: readonly Verdict[]): string {
  const first = verdicts.filter(({ included }) => included).slice(0, 4);
  const needs = (from: number, to: number, strict: boolean) =>
    first
      .slice(from, to)
      .flatMap((verdict) => exampleNeed(verdict, strict))
      .join(" + ");
  const rows = [
    [needs(0, 2, false), 120],
    [needs(1, 4, false), 80],
    [needs(0, 2, true), 45],
  ];
  return `${Papa.unparse([["needs", "customers"], ...rows.filter(([written]) => written)], { newline: "\n" })}\n`;
}
