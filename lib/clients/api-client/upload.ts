import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import type { MarketStatus } from "../../api/markets/schemas.ts";
import { InputError, LimitError } from "../../core/errors.ts";
import { MAX_MARKET_FILE_BYTES, namedFiles, parseMarketFile } from "../../markets/market-file/index.ts";
import type { Client } from "./client.ts";
import { ServiceError } from "./service-error.ts";

export interface UploadOptions {
  /** In the place of the name in the market file. */
  market?: string;
  onSending?(fraction: number): void;
  onStatus?(status: MarketStatus): void;
}

interface LocalFile {
  name: string;
  path: string;
  size: number;
}

async function findFile(name: string, folder: string): Promise<LocalFile> {
  const file = resolve(folder, name);
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw new InputError(`There is no such file (${file}).`, { file: name });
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

/** Uploads a market file and the files that it names, and waits until the market is ready or has failed. */
export async function uploadMarket(
  client: Client,
  marketFilePath: string,
  options: UploadOptions = {},
): Promise<MarketStatus> {
  const marketFile = { ...(await findFile(marketFilePath, ".")), name: basename(marketFilePath) };
  if (marketFile.size > MAX_MARKET_FILE_BYTES) {
    throw new LimitError(`A market file may hold ${MAX_MARKET_FILE_BYTES / 1024} KB. Is this a table?`, {
      file: marketFile.name,
    });
  }
  const definition = parseMarketFile(await readFile(marketFile.path), marketFile.name);
  const files = await Promise.all(
    [...new Set(namedFiles(definition))].map((name) => findFile(name, dirname(marketFile.path))),
  );
  const market = options.market ?? definition.market;

  const announce = ({ name, size }: LocalFile) => ({ name, size });
  const addresses = await client.call("POST /v1/markets/{market}/uploads", {
    market,
    body: { marketFile: announce(marketFile), files: files.map(announce) },
  });
  const total = files.reduce((sum, { size }) => sum + size, marketFile.size);
  let done = 0;
  const urls = [...addresses.files, addresses.marketFile].map(({ url }) => url);
  for (const [at, file] of [...files, marketFile].entries()) {
    await put(client, file, urls[at], (sent) => options.onSending?.((done + sent) / total));
    done += file.size;
  }

  const status = await client.until("GET /v1/markets/{market}", { market }, (current) => {
    options.onStatus?.(current);
    return current.upload !== addresses.id || current.state === "ready" || current.state === "failed";
  });
  if (status.upload !== addresses.id)
    throw new ServiceError({ detail: "A newer upload of this market has replaced this one." });
  return status;
}
