import { escapeUTF8 } from "entities";

/** Each line repeats its path, so what lies deeper is left out. */
const MAX_NESTING = 20;
const NAMING_KEYS = ["name", "title", "label", "sku", "id"];

/** The object or array that a text holds, if it is JSON. */
export function jsonIn(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** A line for each value, as in "plans › Pro › seats: 5". Entries of a list go by their names, so their order is no edit. */
function linesOf(value: unknown, path: string[]): string[] {
  if (typeof value !== "object" || value === null) return [`${path.join(" › ")}: ${value}`];
  if (path.length > MAX_NESTING) return [];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, inner]) => linesOf(inner, [...path, key.slice(0, 100)]));
  return value.flatMap((entry) => {
    const name = NAMING_KEYS.map((key) => entry?.[key]).find((each) => /string|number/.test(typeof each));
    return linesOf(entry, [...path, String(name ?? "entry").slice(0, 100)]);
  });
}

/** JSON or plain text as paragraphs, so that it can be read and compared as a web page is. */
export function dataAsHtml(text: string, json?: object): string {
  const lines = json ? linesOf(json, []) : text.split("\n");
  return lines.map((line) => `<p>${escapeUTF8(line)}</p>`).join("");
}
