import { listOf } from "../../../core/list-of.ts";
import { namedColumns, type ReviewColumns } from "../../indexing/read-reviews/review-tables.ts";
import { columnKey } from "../../tables/index.ts";

type Cells = string[];

/**
 * The rows that a source has brought so far. Most sources give their whole export each time, and to store that again
 * and again would make a market grow with the square of its age. Only a review's own columns count, so a row is not
 * new for having more likes.
 */
export class KnownRows {
  /** By id, or by content where there is none. */
  readonly #rows = new Map<string, Cells[]>();
  readonly #id: number[];
  readonly #item: number[];
  readonly #date: number[];
  readonly #content: number[];
  #replaced = 0;
  #mayBeNumbered = false;

  constructor(headings: readonly string[], columns: ReviewColumns) {
    const keys = headings.map(columnKey);
    const positions = (names: string | string[] | undefined) =>
      listOf(names).map((name) => keys.indexOf(columnKey(name)));
    this.#id = positions(columns.id);
    this.#item = positions(columns.item);
    this.#date = positions(columns.date);
    this.#content = positions(namedColumns({ ...columns, asOf: undefined }));
  }

  /** The latest copy of each row. Undefined where ids that were reused may be only row numbers. */
  get all(): Cells[] | undefined {
    return this.#mayBeNumbered || this.#replaced > this.#rows.size / 2 ? undefined : [...this.#rows.values()].flat();
  }

  /** Takes in rows that were stored, as `takeNew` gave them. */
  restore(rows: readonly Cells[]): void {
    for (const [key, group] of this.#grouped(rows)) {
      this.#noteReuse(key, group[0]);
      this.#rows.set(key, this.#isAnonymous(group[0]) ? [...(this.#rows.get(key) ?? []), ...group] : group);
    }
  }

  /** Takes in a fetch, and gives the rows that the market needs of it. */
  takeNew(rows: readonly Cells[]): Cells[] {
    const fresh = new Set<Cells>();
    for (const [key, group] of this.#grouped(rows)) {
      const known = this.#rows.get(key) ?? [];
      const said = new Set(known.map((cells) => this.#join(this.#content, cells)));
      if (group.length <= known.length && group.every((cells) => said.has(this.#join(this.#content, cells)))) continue;
      // A market knows a third "Good" of one day by the two before it. Without a day, it takes each for new.
      for (const cells of this.#isAnonymous(group[0]) ? group.slice(known.length) : group) fresh.add(cells);
      this.#noteReuse(key, group[0]);
      this.#rows.set(key, group);
    }
    return rows.filter((cells) => fresh.has(cells));
  }

  #noteReuse(key: string, cells: Cells): void {
    const id = cells[this.#id[0]];
    if (!id || !this.#rows.has(key)) return;
    this.#replaced++;
    this.#mayBeNumbered ||= Number(id) <= this.#rows.size;
  }

  #join(positions: readonly number[], cells: Cells): string {
    return positions.map((at) => cells[at]).join("\0");
  }

  #isAnonymous(cells: Cells): boolean {
    return ![...this.#id, ...this.#date].some((at) => cells[at]);
  }

  #grouped(rows: readonly Cells[]): Map<string, Cells[]> {
    const groups = new Map<string, Cells[]>();
    for (const cells of rows) {
      const key = this.#join(cells[this.#id[0]] ? [...this.#id, ...this.#item] : this.#content, cells);
      if (!groups.get(key)?.push(cells)) groups.set(key, [cells]);
    }
    return groups;
  }
}
