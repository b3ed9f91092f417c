/* The records of a JSON document that is not simply a list of them. */

import { isRecord, namesReviews } from "./records.ts";

type Fields = Record<string, unknown>;

/** What an API says of the call, and not of the item. */
const OF_THE_CALL = /^(?:search|request|query|pag(?:e|ing|ination)|param)|meta(?:data)?$|pagination/i;
const NAMES = /^(?:(?!file|user|author|source|site|sheet|table)[a-z]*[ _]?)(?:name|title)$/i;

const OF_ANY_RECORD = /type|lang|locale|rating|stars|score|date|source/i;

const isSentence = (value: unknown): boolean => typeof value === "string" && value.split(" ", 5).length > 4;
const ofTheItem = (fields: Fields): [string, unknown][] =>
  Object.entries(fields).filter(([key]) => !OF_THE_CALL.test(key));

/** Whether some field passes the test, here or in an object up to two levels in. */
const has = (fields: Fields, test: (key: string, value: unknown) => boolean, depth = 2): boolean =>
  ofTheItem(fields).some(([key, value]) =>
    isRecord(value) ? depth > 0 && has(value, test, depth - 1) : test(key, value),
  );

const holdsReviews = (fields: Fields, depth?: number): boolean =>
  has(fields, (key, value) => Array.isArray(value) && value.length > 0 && namesReviews(key), depth);

/** In `{"name": "Ely", "inns": [...], "reviews": [...]}` the reviews are of the inns, and not of the wrapper. */
function listsItsItems(document: Fields): boolean {
  const [cited, listed] = [new Set<unknown>(), new Set<unknown>()];
  has(document, (key, list) => {
    for (const record of Array.isArray(list) ? list.filter(isRecord) : []) {
      for (const [field, value] of Object.entries(record)) {
        const isKey = (typeof value === "string" && value !== "") || (typeof value === "number" && /id$/i.test(field));
        if (isKey && !OF_ANY_RECORD.test(field)) (namesReviews(key) ? cited : listed).add(String(value));
      }
    }
    return false;
  });
  return [...listed].some((value) => cited.has(value));
}

function underHeadings(headings: unknown, rows: unknown): Fields[] | undefined {
  if (!Array.isArray(headings) || !Array.isArray(rows) || rows.length === 0) return undefined;
  if (!headings.every((heading) => typeof heading === "string") || !rows.every(Array.isArray)) return undefined;
  return rows.map((cells) => Object.fromEntries(headings.map((heading, at) => [heading, cells[at]])));
}

/** pandas writes `{"price": {"0": 80, "1": 95}}` by default, and other programs `{"inn-1": {"price": 80}}`. */
function keyedRecords(entries: [string, Fields][]): Fields[] {
  const positions = Object.keys(entries[0][1]);
  if (!positions.every((key) => /^\d+$/.test(key))) return entries.map(([key, record]) => ({ key, ...record }));
  return positions.map((at) => Object.fromEntries(entries.map(([column, cells]) => [column, cells[at]])));
}

/** `{"price": [80, 95], "name": [...]}` has a list for each column, and `{"Swan": ["We loved…"]}` one for each item. */
function listedRecords(entries: [string, unknown[]][]): Fields[] | undefined {
  if (entries.every(([key, list]) => list.some(isSentence) && !/review|text|title|comment|pros|cons/i.test(key))) {
    return entries.flatMap(([name, list]) => list.map((review) => ({ item: name, review })));
  }
  const [[, first]] = entries;
  if (entries.some(([, { length }]) => length !== first.length)) return undefined;
  return first.map((_, at) => Object.fromEntries(entries.map(([column, cells]) => [column, cells[at]])));
}

/** Undefined where its lists are all that matter. `isListless` says that none of them holds objects. */
export function recordsOf(document: unknown, isListless: boolean): Fields[] | undefined {
  if (Array.isArray(document)) return underHeadings(document[0], document.slice(1));
  if (!isRecord(document)) return undefined;
  const entries = Object.entries(document);
  const isKeyed = entries.length > 0 && entries.every(([, value]) => isRecord(value));
  const keyed = entries as [string, Fields][];
  if (isKeyed && (isListless || (keyed.length > 1 && keyed.every(([, record]) => holdsReviews(record, 0))))) {
    return keyedRecords(keyed);
  }
  if (has(document, (key, value) => NAMES.test(key) && typeof value === "string")) {
    const isItem = isListless || (holdsReviews(document) && !listsItsItems(document));
    return isItem ? [Object.fromEntries(ofTheItem(document))] : undefined;
  }
  if (!isListless || entries.length === 0) return undefined;
  const { columns, data, values } = document;
  const rows = Array.isArray(values) ? underHeadings(values[0], values.slice(1)) : underHeadings(columns, data);
  const isListed = entries.every(([, value]) => Array.isArray(value));
  return rows ?? (isListed ? listedRecords(entries as [string, unknown[]][]) : undefined);
}
