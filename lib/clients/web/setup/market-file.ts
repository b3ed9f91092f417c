import { parse, stringify } from "yaml";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import { MAX_MARKET_FILE_BYTES } from "../../../markets/market-file/limits.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { saveText } from "../parts/controls.tsx";

export const MARKET_FILE = "market.yaml";
export const ROLES = ["items", "reviews", "segments"] as const;

export type Role = (typeof ROLES)[number];
export type ByRole<Value> = Partial<Record<Role, Value>>;

/** A market file that the user brought. The service checks it; here it only says which tables to send. */
export interface OwnFile {
  file: File;
  market: string;
  tables: ByRole<string>;
}

export const marketFileText = (definition: MarketDefinition): string =>
  stringify(definition, { aliasDuplicateObjects: false });

export const saveMarketFile = (definition: MarketDefinition): void => saveText(MARKET_FILE, marketFileText(definition));

export const tablesOf = (definition: ByRole<{ file?: unknown }>): ByRole<string> =>
  Object.fromEntries(
    ROLES.flatMap((role) => (typeof definition[role]?.file === "string" ? [[role, definition[role].file]] : [])),
  );

/** Undefined for a file that is a table. */
export async function readOwnFile(file: File): Promise<OwnFile | undefined> {
  const isYaml = /\.ya?ml$/i.test(file.name);
  if (!isYaml && !/\.json$/i.test(file.name)) return undefined;
  try {
    if (file.size > MAX_MARKET_FILE_BYTES) throw new Error("This is too large to be a market file.");
    const read = parse(await file.text(), { schema: "failsafe" }) ?? {};
    const tables = tablesOf(read);
    if (!tables.items) throw new Error("This is no market file: it names no table of items.");
    return { file, market: String(read.market ?? ""), tables };
  } catch (error) {
    if (isYaml) throw new ServiceError({ file: file.name, detail: (error as Error).message });
    return undefined;
  }
}

/** The definition, naming the files that were chosen. */
export function withFiles(definition: MarketDefinition, files: ByRole<File>): MarketDefinition {
  const { items, reviews, segments } = definition;
  return {
    ...definition,
    items: { ...items, file: files.items?.name ?? items?.file },
    reviews: reviews && { ...reviews, file: files.reviews?.name ?? reviews.file },
    segments: files.segments ? { file: files.segments.name } : segments,
  };
}

const HINTS: [Role, RegExp][] = [
  ["reviews", /review|comment|feedback/i],
  ["segments", /segment|search|survey/i],
];

/** Finds each dropped table its place: by the name expected there, by a word in its name, or else by size. */
export function placeFiles(dropped: File[], placed: ByRole<File>, expected: ByRole<string>): ByRole<File> {
  const found: ByRole<File> = {};
  const unplaced: File[] = [];
  for (const file of dropped.toSorted((a, b) => a.size - b.size)) {
    const named = ROLES.filter((role) => expected[role]?.split(/[\\/]/).at(-1) === file.name);
    const hinted = HINTS.find(([role, hint]) => !found[role] && hint.test(file.name))?.[0];
    for (const role of named) found[role] = file;
    if (named.length > 0) continue;
    if (hinted) found[hinted] = file;
    else unplaced.push(file);
  }
  for (const file of unplaced) {
    const open = ROLES.filter((role) => !found[role]);
    const role =
      open.find((other) => placed[other]?.name === file.name) ?? open.find((other) => !placed[other]) ?? open[0];
    if (role) found[role] = file;
  }
  return { ...placed, ...found };
}
