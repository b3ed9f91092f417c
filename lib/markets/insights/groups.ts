import { type PageOptions, takePage } from "../engine/answers/pages.ts";
import { byCodeUnit } from "../engine/columns/strings.ts";
import { type ReviewsQuestion, select } from "./comparison.ts";
import { countRows, figuresOf } from "./figures.ts";
import type { Groups } from "./schemas.ts";
import { groupingNamed, groupingsOf, type Source } from "./subject.ts";

export interface GroupsQuestion extends ReviewsQuestion, PageOptions {
  /** Unless given, what looks most like a brand or an owner. */
  by?: string;
}

/** Items rolled up by brand, owner or the like. */
export async function groups(source: Source, question: GroupsQuestion): Promise<Groups> {
  const { market, history, span, legend } = select(source, question);
  const choices = groupingsOf(market);
  const grouping = question.by === undefined ? choices.at(0) : groupingNamed(market, question.by);
  const byName = new Map<string, { name: string; rows: number[]; reviews: number }>();
  for (const row of market.items.rowsById) {
    for (const name of grouping?.valuesOf(row) ?? []) {
      const group = byName.get(name) ?? { name, rows: [], reviews: 0 };
      group.rows.push(row);
      group.reviews += market.items.reviews(row);
      byName.set(name, group);
    }
  }
  const ordered = [...byName.values()].sort((a, b) => b.reviews - a.reviews || byCodeUnit(a.name, b.name));
  const { entries, next } = takePage(ordered, question);
  const described: Groups["groups"] = [];
  // One at a time, so that a shard which two groups share is fetched once.
  for (const { name, rows } of entries) {
    described.push({ name, items: rows.length, ...figuresOf(history, await countRows(history, rows, span)) });
  }
  return {
    by: grouping?.name,
    choices: choices.map(({ name }) => name),
    ...legend,
    features: history.topics,
    total: ordered.length,
    groups: described.sort((a, b) => b.reviews - a.reviews),
    next,
  };
}
