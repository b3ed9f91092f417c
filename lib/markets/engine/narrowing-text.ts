import type { Narrowing } from "./schemas/narrowing.ts";

/** A phrase for each way in which a question departs from the market file. The same narrowing gives the same list. */
export function narrowingPhrases({ scope, same, different, within, km, where, needs }: Narrowing = {}): string[] {
  const each = (entries: string[] | undefined, phrase: (entry: string) => string) =>
    entries?.toSorted().map(phrase) ?? [];
  return [
    ...(scope === "off" ? ["scope off"] : []),
    ...each(same, (name) => `same ${name}`),
    ...each(different, (name) => `different ${name}`),
    ...each(within, (rule) => rule.replace("=", " within ")),
    ...(km ? [`within ${km} km`] : []),
    ...each(where, (condition) => condition),
    ...each(needs, (need) => `customers who need ${need}`),
  ];
}
