import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import type { MarketStatus, MarketVersion } from "../../api/markets/schemas.ts";
import { LimitError } from "../../core/errors.ts";
import { noSuchFile, withFilesListed } from "../../markets/market-file/files.ts";
import { MAX_MARKET_FILE_BYTES, namedFiles, parseMarketFile } from "../../markets/market-file/index.ts";
import { findFiles, tableFiles } from "../../markets/market-file/local-files.ts";
import type { Encoding } from "../../markets/tables/encodings.ts";
import type { Client } from "./client.ts";
import { type FollowedUpload, followUpload } from "./follow-upload.ts";
import { linkRenewer, type UploadLink } from "./upload-links.ts";

export interface Following {
  onSending?(fraction: number): void;
  onStatus?(status: MarketStatus): void;
}

export interface UploadOptions extends Following {
  /** In the place of the name in the market file. */
  market?: string;
  /** Sends the market file alone, to be built from the tables that the market has stored. */
  keepFiles?: boolean;
  onReplacing?(market: string, version: MarketVersion): void;
  /** With `keepFiles`: files of added reviews that are no longer wanted. */
  leaveOut?: string[];
}

interface LocalFile {
  name: string;
  path: string;
  size: number;
}

async function findFile(name: string, folder: string): Promise<LocalFile> {
  const file = resolve(folder, name);
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw noSuchFile(name, file);
  return { name, path: file, size: stats.size };
}

async function put(client: Client, file: LocalFile, address: string, onSent: (bytes: number) => void): Promise<void> {
  async function* content(): AsyncIterable<Uint8Array> {
    let sent = 0;
    for await (const chunk of createReadStream(file.path, { highWaterMark: 2 ** 20 })) {
      yield chunk;
      sent += chunk.length;
      onSent(sent);
    }
  }
  const response = await client.transfer(address, (url) => {
    // With redirects off and no window, fetch streams the body without keeping a copy of it.
    const streaming = { body: content(), duplex: "half", redirect: "error", window: null } as unknown as RequestInit;
    return fetch(url, { method: "PUT", headers: { "content-length": String(file.size) }, ...streaming });
  });
  await response.arrayBuffer();
}

const announce = ({ name, size }: LocalFile) => ({ name, size });

async function sendAndWait(
  client: Client,
  market: string,
  { id, sending }: { id: string; sending: [LocalFile, UploadLink][] },
  options: Following,
): Promise<FollowedUpload> {
  const total = sending.reduce((sum, [{ size }]) => sum + size, 0);
  let done = 0;
  const urlOf = linkRenewer(client);
  for (const [file, link] of sending) {
    await put(client, file, await urlOf(link, file.size), (sent) => options.onSending?.((done + sent) / total));
    done += file.size;
  }
  return followUpload(client, market, id, options.onStatus);
}

/** Uploads a market file and the files that it names, and waits until the market is ready or has failed. */
export async function uploadMarket(
  client: Client,
  marketFilePath: string,
  options: UploadOptions = {},
): Promise<FollowedUpload> {
  const marketFile = { ...(await findFile(marketFilePath, ".")), name: basename(marketFilePath) };
  if (marketFile.size > MAX_MARKET_FILE_BYTES) {
    throw new LimitError(`A market file may hold ${MAX_MARKET_FILE_BYTES / 1024} KB. Is this a table?`, {
      file: marketFile.name,
    });
  }
  const folder = dirname(marketFile.path);
  const written = parseMarketFile(await readFile(marketFile.path), marketFile.name);
  const market = options.market ?? written.market;
  const names = options.keepFiles
    ? []
    : namedFiles(await withFilesListed(written, (pattern) => findFiles(pattern, folder)));
  const files = await Promise.all(names.map((name) => findFile(name, folder)));
  const stored = options.keepFiles
    ? await client.until("GET /v1/markets/{market}", { market }, ({ state }) => state !== "building")
    : undefined;

  const addresses = await client.call("POST /v1/markets/{market}/uploads", {
    market,
    body: {
      marketFile: announce(marketFile),
      files: files.map(announce),
      keepFilesOf: stored?.version ?? stored?.upload,
      leaveOut: options.leaveOut,
    },
  });
  if (addresses.replaces) options.onReplacing?.(market, addresses.replaces);
  const urls = [...addresses.files, addresses.marketFile];
  const sending = [...files, marketFile].map((file, at): [LocalFile, UploadLink] => [file, urls[at]]);
  return sendAndWait(client, market, { id: addresses.id, sending }, options);
}

/** Adds files of reviews to a market, and waits as `uploadMarket` does. */
export async function addReviews(
  client: Client,
  market: string,
  paths: readonly string[],
  options: Following & { item?: string; encoding?: Encoding; set?: Record<string, string> } = {},
): Promise<FollowedUpload> {
  const files = await Promise.all((await tableFiles(paths)).map((name) => findFile(name, ".")));
  const addresses = await client.call("POST /v1/markets/{market}/reviews", {
    market,
    body: { files: files.map(announce), item: options.item, encoding: options.encoding, set: options.set },
  });
  const sending = files.map((file, at): [LocalFile, UploadLink] => [file, addresses.files[at]]);
  return sendAndWait(client, market, { id: addresses.id, sending }, options);
}
