import type { Table } from "../../tables/index.ts";
import { looseText } from "../wording.ts";

const JOINT = " | ";

export const ROUNDED_ADVICE = "A spreadsheet has rounded the ids: export the file again, with this column as text.";

/** `9.12346E+17`: what a spreadsheet leaves of a long number. */
export const isRounded = (id: string): boolean => /^\d(?:[.,]\d{1,13})?e\+\d+$/i.test(id);

/** Reads an id from one column, or from several that tell namesakes apart. Without the first there is no id. */
export function idReader(table: Table, columns: readonly string[]): (cells: string[]) => string {
  const positions = columns.map((column) => table.indexOf(column));
  const [first] = positions;
  if (positions.length === 1) return (cells) => cells[first];
  return (cells) => cells[first] && positions.flatMap((at) => cells[at] || []).join(JOINT);
}

export const firstPartOf = (id: string): string => id.split(JOINT, 1)[0];

/** In order: a parameter, a step of the path, the first review shown, and a trail of the visitor's clicks. */
const PAGING =
  /(?<=[?&])(?:page(?:_?(?:number|num|no))?|pagina|seite|start|offset)=\d+(?:&|$)|\/page[/-]\d+(?=\/|$)|(?<=-Reviews)-or\d+(?=-)|\/ref=.*/gi;

/** All the pages of an item's reviews have one address. Other text is left as it is. */
export function withoutPage(id: string): string {
  const address = id.startsWith("http") ? id.replace(PAGING, "") : id;
  return address === id ? id : address.replace(/[?&]$/, "");
}

/** An id without its page, its letter case and spacing, or the `.0` that a column with a gap gets in pandas. */
export const looseId = (id: string): string => looseText(withoutPage(id)).replace(/^(\d+)[.,]0$/, "$1");
