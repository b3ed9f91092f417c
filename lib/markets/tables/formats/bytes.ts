import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { InputError, LimitError } from "../../../core/errors.ts";
import { formatBytes } from "../limits.ts";
import type { Reading, TableSource } from "../types.ts";

const CHUNK_BYTES = 64 * 1024;

/** Chunks of one size, so that nothing later depends on how the source cut the file. */
async function* evenChunks(source: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    held.push(chunk);
    size += chunk.length;
    if (size < CHUNK_BYTES) continue;
    const bytes = Buffer.concat(held);
    const whole = size - (size % CHUNK_BYTES);
    for (let at = 0; at < whole; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
    held = [bytes.subarray(whole)];
    size -= whole;
  }
  if (size > 0) yield Buffer.concat(held);
}

/** Refuses a file that has unpacked to too much, outright or for its size. */
export function checkExpansion(packed: number, unpacked: number, { file, limits }: Reading): void {
  if (unpacked > limits.decompressedBytes) {
    throw new LimitError(`it unpacks to more than ${formatBytes(limits.decompressedBytes)}, the limit`, { file });
  }
  if (unpacked > limits.expansionFloor && unpacked > packed * limits.expansion) {
    throw new LimitError(`it unpacks to more than ${limits.expansion} times its size, the limit`, { file });
  }
}

/** The file's content, unpacked if it is gzipped. */
export async function* readBytes(source: TableSource, reading: Reading): AsyncGenerator<Buffer> {
  const { file, limits } = reading;
  const stored = evenChunks(source.open());
  const first = await stored.next();
  if (first.done) return;
  let packed = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    for (let next = first; !next.done; next = await stored.next()) {
      packed += next.value.length;
      if (packed > limits.fileBytes) {
        throw new LimitError(`the file is larger than ${formatBytes(limits.fileBytes)}, the limit`, { file });
      }
      yield next.value;
    }
  }
  try {
    if (first.value[0] !== 0x1f || first.value[1] !== 0x8b) return yield* counted();
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
    // A failure destroys `gunzip`, and so surfaces in the loop below.
    pipeline(Readable.from(counted(), { objectMode: false }), gunzip, () => {});
    let unpacked = 0;
    for await (const chunk of evenChunks(gunzip)) {
      unpacked += chunk.length;
      checkExpansion(gunzip.bytesWritten, unpacked, reading);
      yield chunk;
    }
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.startsWith?.("Z_")) throw cause;
    throw new InputError("the gzip file is damaged or cut short. Compress or download it again.", { file }, { cause });
  } finally {
    await stored.return(undefined);
  }
}

type Decode = (bytes?: Uint8Array, options?: { stream: boolean }) => string;

/** Nothing is guessed: detectors cannot tell the old code pages apart in a table of names, and garble them in silence. */
function decoderFor(start: Uint8Array, file: string, encoding = "utf-8"): Decode {
  const decoder = new TextDecoder(getBOMEncoding(start) ?? encoding, { fatal: true });
  return (bytes, options) => {
    try {
      return decoder.decode(bytes, options);
    } catch (cause) {
      const reason = `the text is not ${decoder.encoding.toUpperCase()} throughout. Save it as "CSV UTF-8" or xlsx`;
      const setting =
        "or name its encoding: `encoding: windows-1252` reads Excel's plain CSV from Western Europe and the Americas.";
      throw new InputError(`${reason}, ${setting}`, { file }, { cause });
    }
  };
}

/** An encoding that was named for a whole pile of files is for those that need one. Gives this file's own. */
export async function ownEncoding(source: TableSource, reading: Reading): Promise<TableSource["encoding"]> {
  const { encoding } = source;
  if (!encoding || !reading.isEncodingShared || encoding.startsWith("utf-16")) return encoding;
  try {
    for await (const _ of readText(readBytes(source, reading), reading.file));
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return encoding;
    throw error;
  }
}

export const decodeText = (bytes: Uint8Array, file: string): string => decoderFor(bytes, file)(bytes);

/** Decoded text, with every kind of line end as `\n`. */
export async function* readText(bytes: AsyncIterable<Buffer>, file: string, encoding?: string): AsyncGenerator<string> {
  let decode: Decode | undefined;
  let afterReturn = false;
  for await (const chunk of bytes) {
    decode ??= decoderFor(chunk, file, encoding);
    const decoded = decode(chunk, { stream: true });
    const text: string = afterReturn && decoded[0] === "\n" ? decoded.slice(1) : decoded;
    afterReturn = decoded.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
  // Fails if the file ends inside a character.
  decode?.();
}
