import type { IncomingMessage, ServerResponse } from "node:http";
import { finished, pipeline } from "node:stream/promises";
import { ForbiddenError } from "../../api/authenticate.ts";
import { NotFoundError } from "../../core/errors.ts";
import { type BlobStore, systemClock } from "../../platform/platform.ts";
import type { FolderStore } from "./folder-store.ts";
import { readGrant } from "./signed-links.ts";

export interface Buckets {
  uploads: FolderStore;
  data: BlobStore;
  linkKey: string;
  onUploaded(key: string, size: number): Promise<void>;
}

/** Serves presigned addresses. */
export async function transferFile(
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  buckets: Buckets,
): Promise<void> {
  const grant = readGrant(url.pathname, buckets.linkKey, systemClock);
  if (!grant || grant.method !== request.method) throw new ForbiddenError("This address is not valid, or has expired.");

  if (grant.method === "PUT") {
    if (Number(request.headers["content-length"]) !== grant.size) {
      throw new ForbiddenError(`This address takes a file of exactly ${grant.size} bytes.`);
    }
    await buckets.uploads
      .putStream(grant.key, grant.size, request.iterator({ destroyOnReturn: false }))
      .catch(async (error) => {
        // A client that is still sending would miss the refusal.
        await finished(request.resume());
        throw error;
      });
    await buckets.onUploaded(grant.key, grant.size);
    response.end();
    return;
  }

  const blob = (await buckets.data.list(grant.key.replace(/[^/]*$/, ""))).find(({ key }) => key === grant.key);
  if (!blob) throw new NotFoundError("That file has been deleted.");
  response.writeHead(200, {
    "content-type": grant.type,
    "content-length": blob.size,
    "content-disposition": `attachment; filename="${encodeURIComponent(grant.name)}"`,
    "x-content-type-options": "nosniff",
  });
  await pipeline(buckets.data.stream(blob.key, blob.version), response);
}
