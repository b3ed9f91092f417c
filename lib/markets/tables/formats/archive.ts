import { type Entry, fromBufferPromise, getFileNameLowLevel, type ZipFile } from "yauzl";
import { InputError, LimitError } from "../../../core/errors.ts";
import { whole } from "../../../core/wording.ts";
import { formatBytes } from "../limits.ts";
import type { Reading } from "../types.ts";
import { checkExpansion } from "./bytes.ts";

/** Folders, hidden files, and what macOS, Windows and Office leave beside a user's files. */
const JUNK = /\/$|(?:^|\/)(?:__MACOSX\/|\.[^./]|~\$|(?:thumbs\.db|desktop\.ini)$)/i;
const UTF8_NAMES = 0x800;

function damaged(cause: unknown, file: string): InputError {
  if (cause instanceof InputError) return cause;
  return new InputError("the workbook or zip archive is damaged or cut short. Save it again.", { file }, { cause });
}

/** macOS writes names in UTF-8 and decomposes their accents, but does not set the flag that says so. */
const pathOf = (entry: Entry): string =>
  getFileNameLowLevel(UTF8_NAMES, entry.fileNameRaw, entry.extraFields, false).normalize();

/** A zip archive, which an xlsx file is too. Its directory is at its end, so it is held packed, and its parts stream. */
export class Archive {
  readonly #zip: ZipFile;
  readonly #entries: Map<string, Entry>;
  readonly #file: string;
  #members: string[] | undefined;

  private constructor(zip: ZipFile, entries: Map<string, Entry>, file: string) {
    this.#zip = zip;
    this.#entries = entries;
    this.#file = file;
  }

  static async open(bytes: AsyncIterable<Buffer>, reading: Reading): Promise<Archive> {
    const { file, limits } = reading;
    const chunks: Buffer[] = [];
    let packed = 0;
    for await (const chunk of bytes) {
      chunks.push(chunk);
      packed += chunk.length;
      if (packed > limits.archiveBytes) {
        const reason = `a workbook or zip archive may be ${formatBytes(limits.archiveBytes)} at most.`;
        throw new LimitError(`${reason} Give each table as a CSV file, gzipped if you like.`, { file });
      }
    }
    try {
      const zip = await fromBufferPromise(Buffer.concat(chunks), { decodeStrings: false });
      if (zip.entryCount > limits.archiveParts) {
        throw new LimitError(`it has more than ${whole(limits.archiveParts)} parts, the limit`, { file });
      }
      const entries = new Map<string, Entry>();
      let unpacked = 0;
      for await (const entry of zip.eachEntry()) {
        entries.set(pathOf(entry), entry);
        // yauzl stops a part that outgrows its declared size.
        unpacked += entry.uncompressedSize;
        checkExpansion(packed, unpacked, reading);
      }
      return new Archive(zip, entries, file);
    } catch (cause) {
      throw damaged(cause, file);
    }
  }

  /** The paths of the user's own files, in an order that does not depend on how they were packed. */
  members(): string[] {
    this.#members ??= [...this.#entries.keys()].filter((path) => !JUNK.test(path)).sort();
    return this.#members;
  }

  has(path: string): boolean {
    return this.#find(path) !== undefined;
  }

  async *read(path: string): AsyncGenerator<Buffer> {
    const entry = this.#find(path) as Entry;
    if (!entry.canDecodeFileData()) {
      const cause = entry.isEncrypted() ? "has a password" : "is packed by a method other than Deflate";
      throw new InputError(`the archive ${cause}. Unpack it, and give its files.`, { file: this.#file });
    }
    try {
      yield* await this.#zip.openReadStreamPromise(entry);
    } catch (cause) {
      throw damaged(cause, this.#file);
    }
  }

  /** A workbook may refer to its parts in another letter case. */
  #find(path: string): Entry | undefined {
    const key = path.toLowerCase();
    return this.#entries.get(path) ?? [...this.#entries].find(([other]) => other.toLowerCase() === key)?.[1];
  }
}
