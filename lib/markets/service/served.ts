import { LRUCache } from "lru-cache";
import { ConflictError, CorruptDataError, NotFoundError } from "../../core/errors.ts";
import type { BlobStore, ReadingPlatform } from "../../platform/platform.ts";
import { readRecent } from "../../platform/recent.ts";
import { UNCHANGED } from "../../platform/records.ts";
import { type Market, openMarket } from "../engine/index.ts";
import { versionKey } from "./layout.ts";
import { INDEX_CACHE_BYTES } from "./limits.ts";
import { GRACE_MS, type Manifest, marketKey } from "./market-record.ts";

export interface ServedMarket {
  name: string;
  manifest: Manifest;
  market: Market;
}

type Cache = LRUCache<string, { version: string; market: Promise<Market> }>;
const cachesByStore = new WeakMap<BlobStore, Cache>();

export const noSuchMarket = (name: string): NotFoundError => new NotFoundError(`There is no market called "${name}".`);

/** A stored file of a version. It can only be missing if the market has just been deleted, or by damage. */
export async function readVersionFile(
  { data, records }: ReadingPlatform,
  ...[name, version, file]: Parameters<typeof versionKey>
): Promise<Uint8Array> {
  const bytes = await data.get(versionKey(name, version, file));
  if (bytes) return bytes;
  if ((await records.get(marketKey(name)))?.served?.version !== version) throw noSuchMarket(name);
  throw new CorruptDataError(`The stored ${file} of "${name}" is missing. Upload the market again.`);
}

export async function servedManifest(platform: ReadingPlatform, name: string): Promise<Manifest> {
  const record = await readRecent(platform, marketKey(name));
  if (!record?.upload) throw noSuchMarket(name);
  if (record.served) return record.served;
  const why = record.upload.error ? `its upload failed. ${record.upload.error.message}` : "it is not built yet.";
  throw new ConflictError(`The market "${name}" cannot answer: ${why}`);
}

/** Opens one version, from memory where it can. Memory holds one version of a market. */
export async function openVersion(platform: ReadingPlatform, name: string, manifest: Manifest): Promise<ServedMarket> {
  const cache = cachesByStore.get(platform.data) ?? (new LRUCache({ maxSize: INDEX_CACHE_BYTES }) as Cache);
  cachesByStore.set(platform.data, cache);
  const { version } = manifest;
  let entry = cache.get(name);
  if (entry?.version !== version) {
    entry = { version, market: readVersionFile(platform, name, version, "index").then(openMarket) };
    // An open index holds its file, and the kernels' copy of part of it. The largest stays, alone.
    cache.set(name, entry, { size: Math.min(2 * manifest.bytes, INDEX_CACHE_BYTES) });
    entry.market.catch(() => cache.peek(name) === entry && cache.delete(name));
  }
  return { name, manifest, market: await entry.market };
}

export async function openServed(platform: ReadingPlatform, name: string): Promise<ServedMarket> {
  return openVersion(platform, name, await servedManifest(platform, name));
}

/** Keeps a version from being cleaned up for another while. A long job calls it at each step. */
export async function holdVersion({ records, clock }: ReadingPlatform, name: string, version: string): Promise<void> {
  const until = clock.now() + GRACE_MS;
  const record = await records.change(marketKey(name), (current) => {
    if (!current?.retired.some((old) => old.version === version)) return UNCHANGED;
    const retired = current.retired.map((old) => (old.version === version ? { version, until } : old));
    return { ...current, retired, tidyAt: until };
  });
  if (record?.served?.version !== version && !record?.retired.some((old) => old.version === version)) {
    throw new ConflictError(`The market "${name}" has been replaced or deleted since this work began.`);
  }
}
