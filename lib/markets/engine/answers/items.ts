import { ConflictError, NotFoundError } from "../../../core/errors.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { quoted } from "../../../core/wording.ts";
import { type Market, rowOf } from "../market.ts";
import { featureValues } from "../profile.ts";
import type { Item, ItemDetails, ItemList } from "../schemas/items.ts";
import { type PageOptions, takePage } from "./pages.ts";
import { itemAt } from "./ranking.ts";

const MATCHES_SHOWN = 20;
/** The most names to go through for one that is spelt nearly alike. */
const NAMES_TO_SUGGEST_FROM = 5000;

function* distinct(...lists: Iterable<number>[]): Generator<number> {
  const seen = new Set<number>();
  for (const list of lists) {
    for (const row of list) if (seen.size < seen.add(row).size) yield row;
  }
}

function* matching({ items }: Market, text: string): Generator<number> {
  const byId = items.rowOf(text);
  yield* distinct(
    byId === undefined ? [] : [byId],
    items.named(text),
    items.withNameStart(text),
    items.withWords(text, "start"),
    items.withIdStart(text),
    items.withWords(text, "anywhere"),
  );
}

/** Finds items as a user types, the best matches first. Without `q`, lists them all in order of id. */
export function findItems(market: Market, { q = "", ...page }: { q?: string } & PageOptions = {}): ItemList {
  const { entries, next } = takePage(q.trim() ? matching(market, q.trim()) : market.items.rowsById, page);
  return { items: entries.map((row) => itemAt(market, row)), next };
}

/** The item meant by an id, a name, or words that only one name holds. */
export function resolveItem(market: Market, text: string): Item {
  const { items } = market;
  const typed = text.trim();
  const byId = items.rowOf(text) ?? items.rowOf(typed);
  if (byId !== undefined) return itemAt(market, byId);

  const named = typed ? [...items.named(typed)] : [];
  const spelt = named.filter((row) => items.name(row).trim() === typed);
  // Digits alone are most likely a wrong id, and must not find "12 Main Street".
  const partly = /^\d*$/.test(typed) ? [] : [items.withWords(typed, "start"), items.withWords(typed, "anywhere")];
  for (const rows of [spelt, named, ...partly]) {
    const { entries, next } = takePage(rows, { limit: MATCHES_SHOWN });
    if (entries.length === 1) return itemAt(market, entries[0]);
    if (entries.length === 0) continue;
    const matches = entries.map((row) => itemAt(market, row));
    const count = next ? `more than ${MATCHES_SHOWN}` : matches.length;
    throw new ConflictError(`${quoted(typed)} matches ${count} items. Give one's id, or more of its name.`, {
      details: { matches },
    });
  }
  const names = Array.from({ length: Math.min(items.count, NAMES_TO_SUGGEST_FROM) }, (_, row) => items.name(row));
  throw new NotFoundError(`No item has the id or the name ${quoted(typed)}.${didYouMean(typed, names)}`);
}

export function itemDetails(market: Market, id: string): ItemDetails {
  const row = rowOf(market, id);
  return {
    item: itemAt(market, row),
    ...(market.hasSegments && { layer: market.index.layer(row) + 1 }),
    values: featureValues(market, { row }),
    columns: market.columns.map((column) => ({ column: column.name, value: column.value(row) })),
  };
}
