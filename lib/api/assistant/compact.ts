import { MAX_TOOL_REPLY_CHARACTERS } from "./limits.ts";

/** Members whose text reviewers or rivals wrote, in whole or in part. */
const QUOTED = new Set(["text", "praise", "complaints", "phrase", "headlines", "summary", "title", "added", "removed"]);
const LONGEST_TEXT = 500;
/** The most entries in the reply's own lists and in those further down, tried in turn until the reply fits. */
const LIST_LENGTHS = [
  [1000, 1000],
  [1000, 5],
  [1000, 2],
  [20, 2],
  [10, 2],
  [5, 2],
  [2, 2],
  [1, 2],
  [0, 0],
];

function shortText(text: string, isQuoted: boolean): string {
  const short = text.length > LONGEST_TEXT ? `${[...text].slice(0, LONGEST_TEXT).join("")}…` : text;
  return isQuoted ? `«${short.replace(/[«»]/g, '"')}»` : short;
}

/** Shares keep three digits, and prices their cents. */
const shortNumber = (value: number): number => Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2));

const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);

/** A reply of the API as JSON for an assistant: without the members in `omit`, with quotes marked, and within the limit. */
export function compact(reply: object, omit: readonly string[] = []): string {
  for (const [outer, inner] of LIST_LENGTHS) {
    let isCut = false;
    const shorten = (value: unknown, key: string, depth: number): unknown => {
      if (typeof value === "string") return shortText(value, QUOTED.has(key));
      if (typeof value === "number") return shortNumber(value);
      if (typeof value !== "object" || value === null) return value;
      if (!Array.isArray(value)) {
        const members = Object.entries(value).filter(([name, member]) => !omit.includes(name) && !isEmpty(member));
        return Object.fromEntries(members.map(([name, member]) => [name, shorten(member, name, depth + 1)]));
      }
      const most = depth === 1 ? outer : inner;
      const kept = value.slice(0, most).map((entry) => shorten(entry, key, depth + 1));
      if (value.length <= most) return kept;
      isCut ||= depth === 1;
      return [...kept, `(${value.length - most} more of ${value.length} left out)`];
    };
    const short = shorten(reply, "", 0) as { next?: string };
    // The next page would skip what was cut from this one.
    const json = JSON.stringify(isCut ? { ...short, next: undefined } : short);
    if (json.length <= MAX_TOOL_REPLY_CHARACTERS) return json;
  }
  return JSON.stringify("The answer is too large to show. Narrow the question, or follow the link.");
}
