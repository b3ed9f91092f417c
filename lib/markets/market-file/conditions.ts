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

/** The number in a condition, such as `120`, `$1,200` or `-3.5`. NaN when it is no number. */
export function parseLimit(text: string): number {
  const bare = text.replace(/[\p{Sc}\s]/gu, "");
  const plain = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/.test(bare) ? bare.replaceAll(",", "") : bare;
  const number = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  return Number.isFinite(number) ? number : Number.NaN;
}
