import { parseNumber, tidy, valueWith } from "../../core/numbers.ts";
import { conversion, groupsWithPoint, mayMean, readUnit, type Unit } from "../../core/units.ts";

export type Operator = "<" | "<=" | "=" | "!=" | ">=" | ">";

/** `minimum_nights<28` in a scope, or `price<=120` in a segment. */
export interface Condition {
  name: string;
  operator: Operator;
  value: string;
}

const SPELLINGS: Record<string, Operator> = { "==": "=", "≤": "<=", "≥": ">=", "≠": "!=" };

export function parseCondition(text: string): Condition | undefined {
  const found = /<=|>=|!=|==|[<>=≤≥≠]/.exec(text);
  if (!found) return undefined;
  const name = text.slice(0, found.index).trim();
  const value = text.slice(found.index + found[0].length).trim();
  return name && value ? { name, operator: SPELLINGS[found[0]] ?? (found[0] as Operator), value } : undefined;
}

export const isOrdering = (operator: Operator): boolean => operator !== "=" && operator !== "!=";

/** An unknown value, NaN, meets no condition. */
export function meets(value: number, operator: Operator, limit: number): boolean {
  switch (operator) {
    case "<":
      return value < limit;
    case "<=":
      return value <= limit;
    case "=":
      return value === limit;
    case "!=":
      return value < limit || value > limit;
    case ">=":
      return value >= limit;
    case ">":
      return value > limit;
  }
}

/** What is known of the numbers that a condition is compared with. */
export interface Compared {
  unit?: string;
  least?: number;
  most?: number;
}

/** What takes a written unit to the column's, or NaN. Money and percentages fit a column that names no unit. */
function factorTo(unit: Unit, symbol: string | undefined): number {
  if (symbol === undefined) return (unit.kind === "currency" && !unit.per) || unit.symbol === "%" ? 1 : Number.NaN;
  const own = readUnit("", symbol);
  if (own && !unit.per && mayMean(unit.symbol, own.key)) return 1;
  return (own && conversion(unit, own)) ?? Number.NaN;
}

/** A condition's number, read as a cell is and in the column's unit: `120`, `1.200 €`, `1.5 kg`. NaN if it is none. */
export function parseLimit(text: string, { unit, least = 0, most = Infinity }: Compared = {}): number {
  // What a program writes for a number always means that number.
  if (String(Number(text)) === text && Number.isFinite(Number(text))) return Number(text);
  const number = parseNumber(text.trim());
  if (!number) return Number.NaN;
  const factor = number.unit ? factorTo(number.unit, unit) : 1;
  const currency = number.unit ?? readUnit("", unit);
  const likelier = number.open === "." && currency?.kind === "currency" && groupsWithPoint(currency.key) ? "," : ".";
  const readings = ([likelier, likelier === "." ? "," : "."] as const).map((mark) =>
    factor === 1 ? valueWith(number, mark) : tidy(valueWith(number, mark) * factor),
  );
  return readings.find((value) => value >= least / 10 && value <= most * 10) ?? readings[0];
}
