import type { Portfolio } from "../schemas/answers.ts";

/** The rivals of two or more of a portfolio's items, the most shared first. */
export function commonRivals(items: Portfolio["items"]): Portfolio["commonRivals"] {
  const byId = new Map<string, Portfolio["commonRivals"][number]>();
  for (const { item, rivals } of items) {
    for (const { id, name, url, reviews, reach, estimates } of rivals) {
      const entry = byId.get(id) ?? { rival: { id, name, url, reviews, reach, estimates }, of: [] };
      entry.of.push(item.id);
      byId.set(id, entry);
    }
  }
  return [...byId.values()].filter(({ of }) => of.length > 1).sort((a, b) => b.of.length - a.of.length);
}
