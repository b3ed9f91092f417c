import { InputError, type Place } from "../../../core/errors.ts";
import { listOf } from "../../../core/list-of.ts";
import { quoted } from "../../../core/wording.ts";
import { NO_ITEM } from "../../engine/tally.ts";
import { detach } from "../../tables/index.ts";
import type { Findings } from "../findings.ts";
import { firstPartOf, isRounded, looseId, ROUNDED_ADVICE } from "../read-items/item-ids.ts";
import type { Items } from "../read-items/items.ts";
import type { ItemFinder, ReviewTable, TableJoin } from "./review-tables.ts";

const MOST_REMEMBERED = 100_000;

/** Each text's item, or NO_ITEM where two items have it. */
function byText(texts: readonly string[]): Map<string, number> {
  const items = new Map<string, number>();
  for (const [item, text] of texts.entries()) {
    const key = looseId(text);
    if (key) items.set(key, items.has(key) ? NO_ITEM : item);
  }
  return items;
}

/** Finds the item that a review names: by its exact id, or else by the only id, name or URL that it can mean. */
export class Join implements ItemFinder {
  readonly ids: readonly string[];
  readonly #items: Items;
  readonly #findings: Findings;
  readonly #remembered = new Map<string, number>();
  #loose: Map<string, number>[] | undefined;
  #matched = false;
  #firstMiss: { place: Place; cell: string } | undefined;

  constructor(items: Items, findings: Findings) {
    this.ids = items.ids;
    this.#items = items;
    this.#findings = findings;
  }

  joinFor({ table: { file }, columns }: ReviewTable): TableJoin {
    const [column] = listOf(columns.item);
    return (cell, { number: row }) => {
      const exact = this.#items.positions.get(cell);
      const item = exact ?? this.#findLoosely(cell);
      if (item !== NO_ITEM) this.#matched = true;
      else if (!this.#firstMiss?.cell) this.#firstMiss = { place: { file, row, column }, cell };
      if (item !== NO_ITEM && exact === undefined && column) {
        this.#findings.note("loosely-joined-reviews", { file, row, column, text: cell });
      }
      if (cell.includes("+") && isRounded(cell)) this.#findings.note("rounded-ids", { file, row, column, text: cell });
      return item;
    };
  }

  /** Throws if there were reviews, and not one named an item. */
  check(): void {
    if (this.#matched || !this.#firstMiss) return;
    const { place, cell } = this.#firstMiss;
    const { file, ids, definition } = this.#items;
    if (cell === "")
      throw new InputError("every cell is empty, so no review names an item", { ...place, row: undefined });
    if (!place.column) {
      const reason = `${file} has no item ${quoted(cell)}. Set \`reviews.item\` to the column that names the items.`;
      throw new InputError(reason, { file: place.file });
    }
    const found = `This one has ${quoted(cell)}, and the ids in "${definition.items?.id}" look like ${quoted(ids[0])}.`;
    const sameNumber = ids.find((id) => Number(id) === Number(cell));
    let advice = "Check `reviews.item` and `items.id`.";
    if (isRounded(cell) || ids.some(isRounded)) advice = ROUNDED_ADVICE;
    else if (sameNumber) advice = `Ids are text, so it is not ${quoted(sameNumber)}: save both columns as text.`;
    throw new InputError(`no review names an item of ${file}. ${found} ${advice}`, place);
  }

  #findLoosely(cell: string): number {
    let item = this.#remembered.get(cell);
    if (item !== undefined) return item;
    const { ids, names = [], urls = [], definition } = this.#items;
    const firstParts = listOf(definition.items?.id).length > 1 ? ids.map(firstPartOf) : [];
    this.#loose ??= [ids, firstParts, names, urls].map(byText);
    const key = looseId(cell);
    item = this.#loose.find((items) => items.has(key))?.get(key) ?? NO_ITEM;
    if (this.#remembered.size < MOST_REMEMBERED) this.#remembered.set(detach(cell), item);
    return item;
  }
}
