import type { MarketStatus } from "../../api/markets/schemas.ts";
import type { Client } from "./client.ts";
import { ServiceError } from "./service-error.ts";

/** The market's status, with the `error` of the upload that was followed, whatever has begun since. */
export type FollowedUpload = MarketStatus & { newReviews: number };

/** Waits until an upload whose files have been sent is served or has failed. */
export async function followUpload(
  client: Client,
  market: string,
  id: string,
  onStatus?: (status: MarketStatus) => void,
): Promise<FollowedUpload> {
  const status = await client.until("GET /v1/markets/{market}", { market }, (current) => {
    onStatus?.(current);
    return !current.pending.includes(id);
  });
  const ended = status.ended.find(({ upload }) => upload === id);
  if (!ended) throw new ServiceError({ detail: "A newer upload of this market has replaced this one." });
  return { ...status, state: ended.error ? "failed" : "ready", error: ended.error, newReviews: ended.newReviews };
}
