import { CorruptDataError, LimitError } from "../../core/errors.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import { MAX_KNOWN_MARKS } from "../pages/limits.ts";
import { type Known, knownSchema, type Unexpected } from "../pages/report.ts";
import { knownKey, type WatchRef } from "./records.ts";

const KINDS = knownSchema.keyof().options;

/** One spelling for each mark, so that it can be found again to be removed. */
const SPELLING: Record<keyof Known, (mark: string) => string> = {
  terms: (term) => term.toLowerCase(),
  concepts: (concept) =>
    concept
      .toLowerCase()
      .split(/[\s,+]+/)
      .sort()
      .join(" "),
  pages: (address) => URL.parse(address)?.href ?? address,
  links: (address) => (address.includes("://") ? address : address.toLowerCase()),
};

export async function readKnown({ records }: ReadingPlatform, watch: WatchRef): Promise<Known> {
  return (await records.get(knownKey(watch))) ?? knownSchema.parse({});
}

export async function editKnown(
  { records }: ReadingPlatform,
  watch: WatchRef,
  { add, remove }: { add: Known; remove: Known },
): Promise<Known> {
  // Damaged marks fail every run, so an edit starts them afresh.
  const ifUnreadable = (_id: string, error: Error): Known => {
    if (error instanceof CorruptDataError) return knownSchema.parse({});
    throw error;
  };
  const key = { ...knownKey(watch), ifUnreadable };
  const known = await records.change(key, (current = knownSchema.parse({})) => {
    for (const kind of KINDS) {
      const marks = new Set([...current[kind], ...add[kind].map(SPELLING[kind])]);
      for (const mark of remove[kind]) marks.delete(SPELLING[kind](mark));
      if (marks.size > MAX_KNOWN_MARKS) throw new LimitError(`A watch keeps up to ${MAX_KNOWN_MARKS} known ${kind}.`);
      current[kind] = [...marks];
    }
    return current;
  });
  return known as Known;
}

/** Takes out of a stored report what has been marked since. The next run leaves out other forms of the words too. */
export function withoutKnown({ terms, pages, links }: Unexpected, known: Known): Unexpected {
  const marks = new Map(KINDS.map((kind) => [kind, new Set(known[kind])]));
  const isNews = (kind: keyof Known, thing: string): boolean => !marks.get(kind)?.has(SPELLING[kind](thing));
  return {
    terms: terms.filter(({ term }) => isNews("terms", term)),
    pages: pages
      .filter(({ url }) => isNews("pages", url))
      .map((page) => ({
        ...page,
        terms: page.terms.filter(({ term }) => isNews("terms", term)),
        concepts: page.concepts.filter((concept) => isNews("concepts", concept.terms.join(" "))),
      })),
    links: links
      .map((link) => ({ ...link, urls: link.urls.filter((url) => isNews("links", url)) }))
      .filter(({ site, urls }) => isNews("links", site) && urls.length > 0),
  };
}
