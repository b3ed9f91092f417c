import { InputError, LimitError, type Place } from "../../../core/errors.ts";
import { listOf } from "../../../core/list-of.ts";
import { counted } from "../../../core/wording.ts";
import { NO_ITEM } from "../../engine/tally.ts";
import { detach, missingIn, type Table, tableOfRows } from "../../tables/index.ts";
import type { Findings } from "../findings.ts";
import { MAX_ITEMS } from "../limits.ts";
import { isRounded, looseId, ROUNDED_ADVICE, withoutPage } from "../read-items/item-ids.ts";
import type { ItemFinder, ReviewTable, TableJoin } from "./review-tables.ts";

/** The column of ids in the table that is made. No file's own heading is written so. */
export const OWN_ID = "(item)";

const TOP_ROWS = 200;

export interface StoredItems {
  /** For each item: its id, then a cell for each of the market's item columns. */
  rows: string[][];
  /** For each of those cells: a position among `sources`, and the row there that it came from. */
  origins: [source: number, row: number][][];
  /** Each file's name, and its own heading for each of those cells. */
  sources: { file: string; headings: (string | undefined)[] }[];
  /** The item columns that some file has. */
  found: string[];
  decimalMarks: Table["decimalMark"][];
}

/** A code such as `aB3x` may differ from another by case alone. A name does not. */
const keyOf = (id: string): string => (/^(?=.*\d)(?=.*[a-z])[\w-]+$/i.test(id) ? id : looseId(id));

/** Makes the items of a market that has no table of them, from the reviews that name them. */
export class ReviewedItems implements ItemFinder {
  readonly ids: string[] = [];
  readonly #columns: readonly string[];
  readonly #nameAt: number;
  readonly #findings: Findings;
  readonly #stored: StoredItems;
  /** By id as written, by loose id, and by name. */
  readonly #exact = new Map<string, number>();
  readonly #loose = new Map<string, number>();
  readonly #named = new Map<string, number>();

  constructor(columns: readonly string[], nameColumn: string | undefined, findings: Findings, stored?: StoredItems) {
    this.#columns = columns;
    this.#nameAt = nameColumn === undefined ? 0 : 1 + columns.indexOf(nameColumn);
    this.#findings = findings;
    this.#stored = stored ?? { rows: [], origins: [], sources: [], found: [], decimalMarks: [] };
    for (const [id] of this.#stored.rows) this.#loose.set(keyOf(id), this.ids.push(id) - 1);
  }

  joinFor({ table, columns, isSelfContained }: ReviewTable): TableJoin {
    const { file } = table;
    const { rows, origins, sources, found, decimalMarks } = this.#stored;
    const theirs = new Map(Object.entries(columns.columns ?? {}));
    const own = this.#columns.flatMap((name, at) => {
      const heading = theirs.get(name) ?? (isSelfContained ? undefined : name);
      const from = heading === undefined ? undefined : table.find(heading);
      return from === undefined ? [] : [{ name, from, to: at + 1, isBlank: missingIn(table, table.columns[from]) }];
    });
    for (const { name } of own) if (!found.includes(name)) found.push(name);
    if (own.length > 0 && table.decimalMark) decimalMarks.push(table.decimalMark);
    this.#learnNames(own.some(({ from, to }) => to === this.#nameAt && table.columns[from] !== columns.item));
    const [column] = listOf(columns.item);
    const namesNone = column ? missingIn(table, column) : () => false;
    const headings = [column, ...this.#columns.map((name) => theirs.get(name) ?? name)];
    const source = sources.push({ file, headings }) - 1;
    // A later file is taken for the newer, so its cells replace an earlier one's. Within a file the first counts.
    const filled = own.map(() => new Set<number>());
    const differing = own.map(() => new Set<number>());

    return (id, { number: row, cells }) => {
      if (namesNone(id)) return NO_ITEM;
      const item = this.#exact.get(id) ?? this.#findOrAdd(detach(id), { file, row, column });
      for (let at = 0; at < own.length; at++) {
        const { name, from, to, isBlank } = own[at];
        const cell = cells[from];
        if (isBlank(cell)) continue;
        if (!filled[at].has(item)) {
          filled[at].add(item);
          rows[item][to] = detach(cell);
          origins[item][to] = [source, row];
        } else if (
          cell !== rows[item][to] &&
          !differing[at].has(item) &&
          withoutPage(cell) !== withoutPage(rows[item][to])
        ) {
          differing[at].add(item);
          this.#findings.note("differing-cells", { file, row, column: name, text: `${id}: ${cell}` });
        }
      }
      return item;
    };
  }

  store(): StoredItems {
    return this.#stored;
  }

  /** Where a cell of the table that is made stands in the user's files. */
  locate({ row = 1, column = OWN_ID }: Place): Place {
    const { origins, sources } = this.#stored;
    const at = 1 + this.#columns.indexOf(column);
    const [source, number] = origins[row - 1][at] ?? origins[row - 1][0];
    return { file: sources[source].file, row: number, column: sources[source].headings[at] };
  }

  /** `like` gives the table its name and its messages. */
  table(like: Table): Table {
    const { rows, found, decimalMarks } = this.#stored;
    const kept = [0, ...found.map((name) => 1 + this.#columns.indexOf(name))];
    const decimalMark = new Set(decimalMarks).size === 1 ? decimalMarks[0] : undefined;
    const made = rows.map((cells, at) => ({ number: at + 1, cells: kept.map((from) => cells[from]) }));
    return tableOfRows(
      { ...like, decimalMark },
      {
        columns: [OWN_ID, ...found],
        top: made.slice(0, TOP_ROWS),
        async *batches() {
          yield made;
        },
      },
    );
  }

  /** A file that has no names beside its ids may go by the names that earlier files gave. */
  #learnNames(hasOwnNames: boolean): void {
    this.#exact.clear();
    this.#named.clear();
    if (hasOwnNames || this.#nameAt === 0) return;
    for (const [item, cells] of this.#stored.rows.entries()) {
      const key = looseId(cells[this.#nameAt]);
      this.#named.set(key, this.#named.has(key) ? NO_ITEM : item);
    }
  }

  #findOrAdd(id: string, place: { file: string; row: number; column?: string }): number {
    let item = this.#loose.get(keyOf(id)) ?? this.#named.get(looseId(id)) ?? NO_ITEM;
    if (item === NO_ITEM) {
      if (isRounded(id)) throw new InputError(`${id} stands for many items. ${ROUNDED_ADVICE}`, place);
      if (this.ids.length === MAX_ITEMS) {
        throw new LimitError(`there are more than ${counted(MAX_ITEMS, "item")}, the limit`, place);
      }
      item = this.ids.push(withoutPage(id)) - 1;
      this.#loose.set(keyOf(id), item);
      this.#stored.rows.push([this.ids[item], ...this.#columns.map(() => "")]);
      this.#stored.origins.push([[this.#stored.sources.length - 1, place.row]]);
    }
    this.#exact.set(id, item);
    return item;
  }
}
