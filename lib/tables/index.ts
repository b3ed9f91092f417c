export { dateReader, parseDate } from "./dates.ts";
export { columnKey } from "./header.ts";
export { readList } from "./lists.ts";
export { NumberColumn, type Numbers, parseNumber } from "./numbers.ts";
export { readTable } from "./read.ts";
export { fileSource, memorySource } from "./sources.ts";
export { detach, htmlToText, isMissing, readBoolean } from "./text.ts";
export type { ReadOptions, Row, Skipped, Table, TableSource } from "./types.ts";
export type { Unit } from "./units.ts";
