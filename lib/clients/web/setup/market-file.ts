import { parse, stringify } from "yaml";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import { fitsPattern, isPattern, namedFiles } from "../../../markets/market-file/files.ts";
import { MAX_MARKET_FILE_BYTES } from "../../../markets/market-file/limits.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { saveText } from "../parts/controls.tsx";
import type { Named } from "./transfer.ts";

export const MARKET_FILE = "market.yaml";
/** A market file that the user brought. The service checks it; here it only says which tables to send. */
export interface OwnFile {
  file: File;
  market: string;
  /** Paths and patterns. */
  tables: string[];
}

export const marketFileText = (definition: MarketDefinition): string =>
  stringify(definition, { aliasDuplicateObjects: false });

export const saveMarketFile = (definition: MarketDefinition): void => saveText(MARKET_FILE, marketFileText(definition));

/** Undefined for a file that is a table. */
export async function readOwnFile(file: File): Promise<OwnFile | undefined> {
  const isYaml = /\.ya?ml$/i.test(file.name);
  if (!isYaml && !/\.json$/i.test(file.name)) return undefined;
  try {
    if (file.size > MAX_MARKET_FILE_BYTES) throw new Error("This is too large to be a market file.");
    const read = parse(await file.text(), { schema: "failsafe" }) ?? {};
    const tables = read.market === undefined && !isYaml ? [] : namedFiles(read);
    if (tables.length === 0) throw new Error("This is no market file: it names no table.");
    return { file, market: String(read.market ?? ""), tables };
  } catch (error) {
    if (isYaml) throw new ServiceError({ file: file.name, detail: (error as Error).message });
    return undefined;
  }
}

/** The chosen files under the paths that a market file gives them, and the paths that none fits. */
export function nameTables(paths: readonly string[], files: readonly File[]): { named: Named[]; missing: string[] } {
  const named = new Map<string, File>();
  const missing = paths.filter((path) => {
    // A browser tells a file's name, and not its folder.
    const folder = path.replace(/[^\\/]*$/, "");
    const fitting = files.filter(({ name }) => fitsPattern(path, folder + name));
    for (const file of fitting) named.set(isPattern(path) ? folder + file.name : path, file);
    return fitting.length === 0;
  });
  return { named: [...named].map(([name, content]) => ({ name, content })), missing };
}
