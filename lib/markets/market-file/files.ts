import { InputError, LimitError } from "../../core/errors.ts";
import { listOf } from "../../core/list-of.ts";
import { counted } from "../../core/wording.ts";
import type { Encoding } from "../tables/encodings.ts";
import type { MarketDefinition, ReviewEntry, ReviewsDefinition } from "./definition.ts";
import { MAX_FILES } from "./limits.ts";

export interface FileEntry {
  file: string;
  member?: string;
  sheet?: string;
  decimal?: "comma" | "point";
  encoding?: Encoding;
}

type Section<Entry> = Omit<FileEntry, "file"> & { file?: string | (string | Entry)[] };

/** A section's files in one form. A plain path takes the section's `member`, `sheet`, `decimal` and `encoding`. */
export function entriesOf<Entry extends FileEntry>(section: Section<Entry> | undefined): Entry[] {
  const { file = [], member, sheet, decimal, encoding } = section ?? {};
  const listed: (string | Entry)[] = typeof file === "string" ? [file] : file;
  return listed.map((entry) =>
    typeof entry === "string" ? ({ file: entry, member, sheet, decimal, encoding } as Entry) : entry,
  );
}

export const writingColumns = ({ text, liked, disliked }: Omit<ReviewEntry, "file">): string[] =>
  [text, liked, disliked].flatMap(listOf);

/** An entry that says where its writing is has only the columns that it names. Any other has the section's. */
export const columnsOf = (entry: ReviewEntry, section: ReviewsDefinition): Omit<ReviewEntry, "file"> =>
  writingColumns(entry).length > 0 ? entry : { ...section, ...entry, ...(entry.itemId && { item: undefined }) };

/** The distinct paths and patterns that a definition names, as written. */
export function namedFiles({ items, reviews, segments, rivals }: MarketDefinition): string[] {
  return [
    ...new Set(
      [items, reviews, segments, rivals].flatMap((section) => entriesOf<FileEntry>(section)).map(({ file }) => file),
    ),
  ];
}

export const isPattern = (path: string): boolean => /[*?]/.test(path);

/** Goes back only to the latest `*`, so that no pattern can be slow. */
function fitsName(pattern: string, name: string): boolean {
  let [at, from, star, resume] = [0, 0, -1, 0];
  while (from < name.length) {
    if (pattern[at] === "*") [star, resume] = [at++, from];
    else if (pattern[at] === "?" || pattern[at] === name[from]) [at, from] = [at + 1, from + 1];
    else if (star < 0) return false;
    else [at, from] = [star + 1, ++resume];
  }
  return /^\**$/.test(pattern.slice(at));
}

/** `*` and `?` stay inside one folder, and pass over hidden files, an open workbook's lock and market files. */
export function fitsPattern(pattern: string, path: string): boolean {
  const [wanted, names] = [pattern, path].map((written) => written.normalize().split(/[\\/]/));
  const fits = (part: string, name: string) =>
    isPattern(part) ? !/^[.~]|\.ya?ml$|^market\.json$/.test(name) && fitsName(part, name) : part === name;
  return wanted.length === names.length && wanted.every((part, at) => fits(part, names[at]));
}

/** The definition with each pattern replaced by its files, in order of name. A pattern that finds none stays. */
export async function withFilesListed(
  definition: MarketDefinition,
  find: (pattern: string) => Promise<string[]> | string[],
): Promise<MarketDefinition> {
  const named = namedFiles(definition);
  const bare = (path: string) => path.replace(/^\.\//, "");
  // `*.csv` means the reviews, though the items file fits it too.
  const taken = new Set(named.filter((path) => !isPattern(path)).map(bare));

  async function expanded<Entry extends FileEntry, Given extends Section<Entry>>(section: Given & Section<Entry>) {
    const listed: (string | Entry)[] = [];
    const written: (string | Entry)[] = typeof section.file === "string" ? [section.file] : (section.file ?? []);
    for (const entry of written) {
      const path = typeof entry === "string" ? entry : entry.file;
      const found = isPattern(path) ? (await find(path)).filter((file) => !taken.has(bare(file))).sort() : [];
      if (found.length === 0) listed.push(entry);
      for (const file of found) {
        taken.add(bare(file));
        listed.push(typeof entry === "string" ? file : { ...entry, file });
      }
    }
    if (listed.length > MAX_FILES) throw new LimitError(`A market may have ${counted(MAX_FILES, "file")} of a kind.`);
    return listed.some((entry, at) => entry !== written[at]) ? { ...section, file: listed } : section;
  }

  if (!named.some(isPattern)) return definition;
  const { items, reviews } = definition;
  return {
    ...definition,
    ...(items && { items: await expanded(items) }),
    ...(reviews && { reviews: await expanded(reviews) }),
  };
}

export const noSuchFile = (name: string, where: string): InputError =>
  new InputError(isPattern(name) ? `No file fits this pattern (${where}).` : `There is no such file (${where}).`, {
    file: name,
  });
