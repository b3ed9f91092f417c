import { isAbsolute, relative, resolve, sep } from "node:path";
import { tableFiles } from "../market-file/local-files.ts";
import type { Encoding } from "../tables/encodings.ts";
import { fileSource } from "../tables/index.ts";
import { draftMarket } from "./draft.ts";
import type { Draft } from "./schema.ts";

export interface LocalDraftOptions {
  market?: string;
  /** Where the market file will be saved, which its paths start from. The default is the current folder. */
  folder?: string;
  /** Of files that are not UTF-8. */
  encoding?: Encoding;
  /** Keys of the market file that are settled, such as `{ "reviews.item": "hotel" }`. */
  set?: Record<string, string>;
}

/** Drafts a market file from files, folders or patterns on this machine. */
export async function draftMarketFromFiles(paths: readonly string[], options: LocalDraftOptions = {}): Promise<Draft> {
  const { market, folder = ".", encoding, set } = options;
  const files = (await tableFiles(paths)).map((path) => ({
    ...fileSource(path, (isAbsolute(path) ? path : relative(folder, path)).replaceAll(sep, "/")),
    encoding,
  }));
  return draftMarket({ files, market, set, folder: resolve(folder).replaceAll(sep, "/") });
}
