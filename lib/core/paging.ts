import * as z from "zod";

/** The query of a list that comes in pages. */
export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100).describe("The most entries on one page"),
  cursor: z.string().max(200).optional().describe("`next` of the page before"),
});

export const nextCursor = z.string().optional().describe("The `cursor` of the next page, if there is one");

/** Cuts a page from entries that were fetched with one to spare. */
export function pageOf<Entry>(
  entries: Entry[],
  limit: number,
  cursorOf: (entry: Entry) => string,
): { entries: Entry[]; next?: string } {
  if (entries.length <= limit) return { entries };
  return { entries: entries.slice(0, limit), next: cursorOf(entries[limit - 1]) };
}
