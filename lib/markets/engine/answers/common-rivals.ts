import type { Portfolio } from "../schemas/answers.ts";
import { itemSchema } from "../schemas/items.ts";

/** The rivals of two or more of a portfolio's items, the most shared first. */
export function commonRivals(items: Portfolio["items"]): Portfolio["commonRivals"] {
  const byId = new Map<string, Portfolio["commonRivals"][number]>();
  for (const { item, rivals } of items) {
    for (const rival of rivals) {
      const entry = byId.get(rival.id) ?? { rival, of: [] };
      entry.of.push(item.id);
      byId.set(rival.id, entry);
    }
  }
  return [...byId.values()]
    .filter(({ of }) => of.length > 1)
    .map(({ rival, of }) => ({ rival: itemSchema.parse(rival), of }))
    .sort((a, b) => b.of.length - a.of.length);
}
