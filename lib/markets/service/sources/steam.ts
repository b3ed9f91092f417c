import Papa from "papaparse";
import * as z from "zod";
import { InputError } from "../../../core/errors.ts";
import { MAX_STEAM_PAGES } from "../limits.ts";
import { type SourceAddress, steamInput } from "./addresses.ts";
import { type Downloading, download } from "./download.ts";

const PAUSE_MS = 250;
/** Newest first, in every language, and wherever the game was bought. */
const DEFAULTS = { filter: 1, languages: ["all"], purchase_type: 1, num_per_page: 100 };
const MARKUP = /\[\/?(?:h[1-3]|[biu*]|strike|spoiler|noparse|hr|url|o?list|quote|code|table|t[rhd])(?:=[^\]]*)?\]/gi;

export const STEAM_COLUMNS = {
  id: "review_id",
  text: "review_text",
  rating: "rating",
  date: "review_date",
  reviewer: "reviewer_id",
};

/** Steam leaves out a member that is empty, false or 0. */
const pageSchema = z.object({
  response: z.object({
    cursor: z.string().optional(),
    reviews: z
      .array(
        z.object({
          recommendationid: z.union([z.string(), z.number()]),
          review: z.string().default(""),
          voted_up: z.boolean().default(false),
          timestamp_created: z.number(),
          author: z.object({ steamid: z.union([z.string(), z.number()]).optional() }).optional(),
        }),
      )
      .default([]),
  }),
});

function readPage(bytes: Uint8Array): z.infer<typeof pageSchema>["response"] {
  try {
    return pageSchema.parse(JSON.parse(new TextDecoder().decode(bytes))).response;
  } catch (cause) {
    throw new InputError("Steam's answer has a layout that Compset doesn't know.", {}, { cause });
  }
}

/** A game's reviews as CSV, from the newest back to a page that holds only known ones. */
export async function steamReviews(
  downloading: Downloading,
  address: SourceAddress,
  knownIds: ReadonlySet<string>,
): Promise<string> {
  const rows = new Map<string, string[]>();
  const cursors = new Set<string>();
  // A page can be short though more follow, so only an empty one or a repeated cursor ends the list.
  for (let cursor = "*"; !cursors.has(cursor) && cursors.size < MAX_STEAM_PAGES; ) {
    if (cursors.add(cursor).size > 1) await downloading.clock.sleep(PAUSE_MS);
    const url = new URL(address.url);
    url.searchParams.set("input_json", JSON.stringify({ ...DEFAULTS, ...steamInput(address), cursor }));
    const page = readPage(await download(downloading, { ...address, url: url.href }));
    for (const { recommendationid, review, voted_up, timestamp_created, author } of page.reviews) {
      const [id, day] = [String(recommendationid), new Date(1000 * timestamp_created).toJSON()];
      rows.set(id, [
        id,
        review.replace(MARKUP, " "),
        voted_up ? "Recommended" : "Not recommended",
        day,
        String(author?.steamid ?? ""),
      ]);
    }
    if (page.reviews.every(({ recommendationid }) => knownIds.has(String(recommendationid)))) break;
    cursor = page.cursor ?? cursor;
  }
  return rows.size > 0 ? Papa.unparse([Object.values(STEAM_COLUMNS), ...rows.values()]) : "";
}
