import type { Client } from "./client.ts";

export interface UploadLink {
  key: string;
  url: string;
}

/** Well within a link's hour, so that a retry of a slow file still finds its link good. */
const RENEW_AFTER_MS = 5 * 60_000;

/** Call this when the links arrive. It gives the URL for each file in its turn, signed again if it has grown old. */
export function linkRenewer(client: Client): (link: UploadLink, size: number) => Promise<string> {
  const signedAt = Date.now();
  return async ({ key, url }, size) =>
    Date.now() - signedAt < RENEW_AFTER_MS
      ? url
      : (await client.call("POST /v1/upload-links", { body: { key, size } })).url;
}
