/* The labelled layouts, their split by source, and made-up tables in them. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { seededRandom } from "../../../lib/core/random.ts";
import { IDENTITY, type Role, WRITING } from "../../../lib/markets/draft/roles/roles.ts";
import { CELL_KINDS, Dice, makeFacts } from "./cells.ts";

export interface LabelledColumn {
  heading: string;
  kind: string;
  role: Role;
}

export interface Layout {
  source: string;
  language: string;
  columns: LabelledColumn[];
}

/** Each line of a data file as its label and its entries. */
function linesOf(file: string): [label: string, entries: string[]][] {
  const lines = readFileSync(new URL(file, import.meta.url), "utf8").split("\n");
  return lines
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 2).split("; ")]);
}

const labelled = (heading: string, kind: string): LabelledColumn => ({ heading, kind, role: CELL_KINDS[kind].role });

export const LAYOUTS: Layout[] = ["review-layouts.txt", "item-layouts.txt"].flatMap(linesOf).map(([label, entries]) => {
  const [source, language] = label.split(" ");
  return { source, language, columns: entries.map((entry) => labelled(...(entry.split("=") as [string, string]))) };
});

export const LOOSE_HEADINGS: LabelledColumn[] = linesOf("headings.txt").flatMap(([kind, headings]) =>
  headings.map((heading) => labelled(heading, kind)),
);

export const MEASURES = linesOf("directions.txt").flatMap(([better, headings]) =>
  headings.map((heading) => ({ heading: heading.replace("!", ""), better, fixed: heading.startsWith("!") })),
);

/** A number that a name always has, so that nobody chooses what is held out. */
export const lotOf = (name: string): number => createHash("sha256").update(name).digest().readUInt16BE();

/** A quarter of the sources, and of the measures' headings, train nothing. */
export const isHeldOut = (name: string): boolean => lotOf(name) % 4 === 0;

export const holdsReviews = ({ columns }: Layout): boolean => columns.some(({ role }) => WRITING.includes(role));

/** A made-up file in this layout, with the number of its items. */
export function makeTable(layout: Layout, seed: number): { csv: string; items: number } {
  const dice = new Dice(seededRandom(seed));
  const rows = dice.sized(12, 180);
  const isNamed = layout.columns.some(({ role }) => IDENTITY.includes(role));
  const reviewed = dice.pick([
    1,
    ...Array(5).fill(dice.between(2, 6)),
    ...Array(3).fill(dice.sized(2, rows / 2)),
    rows,
  ]);
  const items = holdsReviews(layout) ? (isNamed ? reviewed : 1) : rows;
  const facts = makeFacts(dice, rows, items, items < rows && dice.chance(0.3));
  const columns = layout.columns.map(({ kind, role }) => {
    const { make, isItems, gaps = 0 } = CELL_KINDS[kind];
    const write = make(dice, layout.language);
    const isEssential = [...WRITING, "rating", "date"].includes(role);
    const emptiness = dice.chance(gaps) ? dice.random() * (isEssential ? 0.5 : 1) : 0;
    const cells = facts.map((one) => (dice.chance(emptiness) ? "" : write(one)));
    return isItems ? facts.map(({ item }) => cells[facts.findIndex((first) => first.item === item)]) : cells;
  });
  const data = facts.map((_, row) => columns.map((cells) => cells[row]));
  return { csv: Papa.unparse({ fields: layout.columns.map(({ heading }) => heading), data }), items };
}
