import * as z from "zod";
import { nameSchema } from "../platform/ids.ts";

export const marketParams = z.object({ market: nameSchema.describe("The market's name") });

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

export const failureSchema = z
  .object({
    code: z.string(),
    message: z.string().describe("The whole message, with the file, row and column where they are known"),
    file: z.string().optional(),
    row: z.number().optional(),
    column: z.string().optional(),
  })
  .meta({ id: "Failure" });

export type Failure = z.infer<typeof failureSchema>;

export const problemSchema = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
    code: z.string().describe("A stable name for the kind of fault"),
    requestId: z.string(),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document" });

export type Problem = z.infer<typeof problemSchema>;
