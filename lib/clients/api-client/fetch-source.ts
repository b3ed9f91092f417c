import type { SourceStatus } from "../../api/markets/schemas.ts";
import { counted } from "../../core/wording.ts";
import type { Client } from "./client.ts";
import { followUpload } from "./follow-upload.ts";
import { ServiceError } from "./service-error.ts";

const SERVICES = { apify: "Apify", "google-sheets": "Google Sheets", steam: "Steam" };

export const sourceName = ({ kind, host, item }: SourceStatus): string =>
  `${kind === "export" ? host : SERVICES[kind]}${item ? `, for ${item}` : ""}`;

export function sourceOutcome({ last }: SourceStatus): string {
  if (!last) return "Not fetched yet.";
  if (last.error) return `Nothing was added. ${last.error}`;
  if (last.state === "adding") return "Its reviews are being added.";
  return last.newReviews > 0 ? `Added ${counted(last.newReviews, "new review")}.` : "No new reviews.";
}

/** Fetches from a source, and waits until what it gave is served. Gives the number of new reviews. */
export async function fetchSource(client: Client, market: string, source: string): Promise<number> {
  const job = await client.call("POST /v1/markets/{market}/sources/{source}/fetches", { market, source });
  const { upload } = (await client.finish<{ upload: string | null }>(job)).result;
  if (!upload) return 0;
  const { error, newReviews } = await followUpload(client, market, upload);
  if (error) throw ServiceError.of(error);
  return newReviews;
}
