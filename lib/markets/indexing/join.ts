import { InputError, type Place } from "../../core/errors.ts";
import { quoted } from "../../core/wording.ts";
import { NO_ITEM } from "../engine/tally.ts";
import type { Findings } from "./findings.ts";
import type { Items } from "./items.ts";
import { looseText } from "./wording.ts";

/** Finds the item that a review names: by its exact id, or else by the only id that differs in case or spacing alone. */
export class Join {
  readonly #items: Items;
  readonly #findings: Findings;
  readonly #place: Place;
  #loose: Map<string, number> | undefined;
  #matched = false;
  #firstMiss: { row: number; cell: string } | undefined;

  constructor(items: Items, place: Place, findings: Findings) {
    this.#items = items;
    this.#place = place;
    this.#findings = findings;
  }

  find(cell: string, row: number): number {
    const item = this.#items.positions.get(cell) ?? this.#findLoosely(cell, row);
    if (item !== NO_ITEM) this.#matched = true;
    else if (!this.#firstMiss?.cell) this.#firstMiss = { row, cell };
    return item;
  }

  /** Throws if there were reviews, and not one named an item. */
  check(): void {
    if (this.#matched || !this.#firstMiss) return;
    const { row, cell } = this.#firstMiss;
    const { file, ids, names, definition } = this.#items;
    if (cell === "") throw new InputError("every cell is empty, so no review names an item", this.#place);
    const found = `This one has ${quoted(cell)}, and the ids in "${definition.items?.id}" look like ${quoted(ids[0])}.`;
    const sameNumber = ids.find((id) => Number(id) === Number(cell));
    let advice = "Check `reviews.item` and `items.id`.";
    if (names?.some((name) => looseText(name) === looseText(cell))) {
      advice = `The reviews go by name, so set \`items.id\` to "${definition.items?.name}".`;
    } else if (sameNumber) {
      advice = `Ids are text, so it is not ${quoted(sameNumber)}: save both columns as text.`;
    }
    throw new InputError(`no review names an item of ${file}. ${found} ${advice}`, { ...this.#place, row });
  }

  #findLoosely(cell: string, row: number): number {
    if (!this.#loose) {
      this.#loose = new Map();
      for (const [item, id] of this.#items.ids.entries()) {
        const key = looseText(id);
        this.#loose.set(key, this.#loose.has(key) ? NO_ITEM : item);
      }
    }
    const item = this.#loose.get(looseText(cell)) ?? NO_ITEM;
    if (item !== NO_ITEM) this.#findings.note("loosely-joined-reviews", { ...this.#place, row, text: cell });
    return item;
  }
}
