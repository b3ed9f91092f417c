import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { languageModel } from "../../platform/model/language-model.ts";
import type { MarketDefinition } from "../market-file/definition.ts";
import { isPattern, noSuchFile, withFilesListed } from "../market-file/files.ts";
import { parseMarketFile } from "../market-file/index.ts";
import { findFiles } from "../market-file/local-files.ts";
import { fileSource } from "../tables/index.ts";
import { assembleMarket } from "./assemble/assemble.ts";
import { minePart } from "./mine/mine-part.ts";
import type { MinedPart } from "./mine/parts.ts";
import { prepareMarket } from "./prepare.ts";
import type { AssembledMarket, PreparedMarket } from "./types.ts";

export interface LocalMarket {
  definition: MarketDefinition;
  /** What the paths in the definition are relative to. */
  folder: string;
}

export async function readMarketFile(path: string): Promise<LocalMarket> {
  return { definition: parseMarketFile(await buffer(fileSource(path).open()), path), folder: dirname(path) };
}

/** The first two stages, on files on this machine. */
export async function mineMarket({
  definition,
  folder,
}: LocalMarket): Promise<Pick<PreparedMarket, "plan"> & { mined: MinedPart[] }> {
  const parts: Uint8Array[] = [];
  const { plan, minerSetup } = await prepareMarket({
    definition: await withFilesListed(definition, (pattern) => findFiles(pattern, folder)),
    async open(name) {
      const path = resolve(folder, name);
      if (isPattern(name) && !existsSync(path)) throw noSuchFile(name, path);
      // Reading a file that is not there gives the clearer message.
      const size = await stat(path).then(
        (found) => found.size,
        () => 0,
      );
      return { ...fileSource(path, name), size };
    },
    async savePart(number, bytes) {
      parts[number] = bytes;
    },
  });
  const mined: MinedPart[] = [];
  for (let part = parts.shift(); part; part = parts.shift())
    mined.push(await minePart(minerSetup, part, languageModel));
  return { plan, mined };
}

/** Runs all three stages in this process. `openMarket(index)` then answers questions. */
export async function buildMarketFromFile(market: string | LocalMarket): Promise<AssembledMarket> {
  const { plan, mined } = await mineMarket(typeof market === "string" ? await readMarketFile(market) : market);
  return assembleMarket(plan, mined);
}
