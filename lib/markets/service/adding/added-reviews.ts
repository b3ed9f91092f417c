import { posix } from "node:path";
import { CompsetError, ConflictError, LimitError } from "../../../core/errors.ts";
import { counted } from "../../../core/wording.ts";
import type { Platform } from "../../../platform/platform.ts";
import { withAddedReviews } from "../../draft/added-reviews.ts";
import { type Market, openMarket } from "../../engine/index.ts";
import { openCheckpoint } from "../../indexing/checkpoint.ts";
import type { ReviewColumns } from "../../indexing/read-reviews/review-tables.ts";
import type { MarketDefinition, ReviewEntry, ReviewsDefinition } from "../../market-file/definition.ts";
import { columnsOf, entriesOf, namedFiles, writingColumns } from "../../market-file/files.ts";
import { MAX_FILES } from "../../market-file/limits.ts";
import type { TableSource } from "../../tables/index.ts";
import { versionKey } from "../layout.ts";
import type { Manifest, MarketRecord, Upload } from "../market-record.ts";
import { readVersionFile } from "../served.ts";
import { announcedFiles, type Folder, keptFolders, openStored } from "../stored-files.ts";
import { announcedId, servedInputs } from "./upload-queue.ts";

/** A market's definition, and the folders that hold the files that it names. */
export interface DefinedFiles {
  definition: MarketDefinition;
  folders: Folder[];
  /** The checkpoint of a market that lacks only the last files. */
  earlier?: Uint8Array;
}

/** Next month's export often has the name of this month's. It goes in a folder, since its name may be its item's. */
function namesBeside(taken: readonly string[], names: readonly string[]): string[] {
  const all = new Set(taken.map((name) => posix.normalize(name)));
  return names.map((written) => {
    const base = posix.basename(written.replaceAll("\\", "/")).replace(/[*?]/g, "_");
    let name = base;
    for (let number = 2; all.has(name); number++) name = `added-${number}/${base}`;
    all.add(name);
    return name;
  });
}

/** Without a checkpoint that can be read, all the reviews are read again. */
async function checkpointOf(
  { data }: Platform,
  market: string,
  { version }: Manifest,
): Promise<Uint8Array | undefined> {
  const bytes = await data.get(versionKey(market, version, "checkpoint"));
  try {
    return bytes && openCheckpoint(bytes) && bytes;
  } catch (error) {
    if (error instanceof CompsetError) return undefined;
    throw error;
  }
}

const openIndex = async (platform: Platform, market: string, { version }: Manifest): Promise<Market> =>
  openMarket(await readVersionFile(platform, market, version, "index"));

function refuseTooMany(files: number): void {
  if (files <= MAX_FILES) return;
  const limit = `A market may have ${counted(MAX_FILES, "file")} of reviews, and these would make ${counted(files, "file")}.`;
  throw new LimitError(`${limit} Join some of them, and upload the market again.`);
}

function withoutFilesOf(
  definition: MarketDefinition,
  folders: readonly Folder[],
  uploads: readonly string[],
): MarketDefinition {
  const names = folders.flatMap(({ inputs }) =>
    "upload" in inputs && uploads.includes(inputs.upload) ? inputs.names : [],
  );
  const reviews = definition.reviews as ReviewsDefinition;
  const file = [reviews.file].flat().filter((entry) => !names.includes(typeof entry === "string" ? entry : entry.file));
  return { ...definition, reviews: { ...reviews, file } };
}

/** The market's definition with these files last. Their columns are worked out, unless they are given. */
export async function definitionWith(
  market: Market,
  sources: readonly TableSource[],
  { itemId, columns, set }: { itemId?: string; columns?: ReviewColumns; set?: Record<string, string> },
  now: number,
): Promise<MarketDefinition> {
  const { reviews } = market.definition;
  // A catalogue's first reviews are looked through all the same, for the topics that they bring.
  if (!columns || !reviews)
    return withAddedReviews(market, sources, itemId, set, new Date(now).toISOString().slice(0, 10));
  const added = sources.map(({ name }) => ({ file: name, itemId, ...columns }));
  return { ...market.definition, reviews: { ...reviews, file: [...[reviews.file].flat(), ...added] } };
}

/** The served market, with an upload's files after its other reviews. */
export async function withAddition(platform: Platform, record: MarketRecord, upload: Upload): Promise<DefinedFiles> {
  const { name, served } = record;
  const inputs = servedInputs(record);
  if (!served || !inputs) throw new ConflictError(`The files of "${name}" are not known. Upload it again.`);
  const { files = [], encoding, itemId, columns, set, source, joins } = upload.announced ?? {};
  const market = await openIndex(platform, name, served);
  refuseTooMany(entriesOf(market.definition.reviews).length + files.length);
  const names = namesBeside(namedFiles(market.definition), files);
  const added = await announcedFiles(platform, name, { upload: announcedId(upload), names, source });
  const folders = [...(await keptFolders(platform, name, inputs)), added];
  const sources = names.map((file) => ({ ...openStored(platform, folders, file), encoding }));
  const definition = await definitionWith(market, sources, { itemId, columns, set }, platform.clock.now());
  refuseTooMany(entriesOf(definition.reviews).length);
  if (joins) return { definition: withoutFilesOf(definition, folders, joins), folders };
  return { definition, folders, earlier: await checkpointOf(platform, name, served) };
}

/** The folders of reviews that were added to the served version, and that this upload is not meant to replace. */
async function foldersToCarry(
  platform: Platform,
  record: MarketRecord,
  { announced, keeps = [], overtakenBy = [] }: Upload,
) {
  const inputs = servedInputs(record) ?? [];
  const isKept = (files: object) => keeps.some((kept) => JSON.stringify(kept) === JSON.stringify(files));
  const buildsOnServed = inputs.some((files) => (announced ? isKept(files) : "synced" in files));
  const carried = inputs.flatMap((files) =>
    "upload" in files && (buildsOnServed || overtakenBy.includes(files.upload)) ? [files] : [],
  );
  const folders = await Promise.all(carried.map((files) => announcedFiles(platform, record.name, files)));
  return carried.filter((_, at) => !folders[at].marketBlob).map((files) => ({ ...files, isKept: isKept(files) }));
}

/** An entry goes by its section's columns while those are the same. Under other headings it keeps the old ones. */
function underSection(entry: ReviewEntry, old: ReviewsDefinition, section: ReviewsDefinition): ReviewEntry {
  const headings = (columns: ReviewsDefinition) => String([columns.item, ...writingColumns(columns)]);
  if (headings(old) === headings(section)) return entry;
  const { since, dateOrder, member, sheet, decimal, encoding, ...columns } = old;
  return columnsOf(entry, columns) as ReviewEntry;
}

/**
 * A market file that was written before some reviews were added doesn't name them. They stay all the same, after its
 * own, when only the settings change or a hand-synced folder is synced again.
 */
export async function withEarlierAdditions(
  platform: Platform,
  record: MarketRecord,
  upload: Upload,
  own: DefinedFiles,
): Promise<DefinedFiles> {
  const additions = await foldersToCarry(platform, record, upload);
  if (additions.length === 0) return own;
  const old = (await openIndex(platform, record.name, record.served as Manifest)).definition;
  if (!old.reviews) return own;
  const { definition } = own;
  const section = definition.reviews ?? { ...old.reviews, file: [] };
  const named = namedFiles(definition);
  const leftOut = new Set(upload.announced?.leaveOut);
  const taken = [...named, ...own.folders.flatMap(({ inputs }) => ("names" in inputs ? inputs.names : []))];
  const [folders, renamed] = [[...own.folders], new Map<string, string>()];
  for (const { names, isKept, ...files } of additions) {
    const now = isKept ? names : namesBeside(taken, names);
    taken.push(...now);
    if (!isKept) folders.push(await announcedFiles(platform, record.name, { ...files, names: now }));
    for (const [at, name] of names.entries())
      if (!leftOut.has(name) && !named.includes(now[at])) renamed.set(name, now[at]);
  }
  const entries = entriesOf<ReviewEntry>(old.reviews).flatMap((entry) => {
    const file = renamed.get(entry.file);
    return file ? [{ ...underSection(entry, old.reviews as ReviewsDefinition, section), file }] : [];
  });
  if (entries.length === 0) return own;
  const file = [...[section.file].flat(), ...entries];
  refuseTooMany(file.length);
  // A catalogue's first reviews brought the opinions with them.
  const opinions = definition.reviews ? [] : Object.entries(old.features).filter(([, { type }]) => type === "opinion");
  const features = { ...definition.features, ...Object.fromEntries(opinions) };
  return { folders, definition: { ...definition, features, reviews: { ...section, file } } };
}
