import { escapeUTF8 } from "entities";
import { DOCUMENT_LIMITS } from "./limits.ts";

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
function* linesOf(value: unknown, path: string[]): Generator<string> {
  if (typeof value !== "object" || value === null) yield `${path.join(" › ")}: ${value}`;
  else if (path.length > MAX_NESTING) return;
  else if (!Array.isArray(value)) {
    for (const [key, inner] of Object.entries(value)) yield* linesOf(inner, [...path, key]);
  } else {
    for (const entry of value) {
      const name = NAMING_KEYS.map((key) => entry?.[key]).find((each) => /string|number/.test(typeof each));
      yield* linesOf(entry, [...path, String(name ?? "entry")]);
    }
  }
}

/** JSON or plain text as paragraphs, so that it can be read and compared as a web page is. Nothing, past the limit. */
export function dataAsHtml(text: string, json?: object): string | undefined {
  let html = "";
  for (const line of json ? linesOf(json, []) : text.split("\n")) {
    html += `<p>${escapeUTF8(line)}</p>`;
    if (html.length > DOCUMENT_LIMITS.dataCharacters) return undefined;
  }
  return html;
}
