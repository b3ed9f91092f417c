import { Parser } from "htmlparser2";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { InputError, LimitError } from "../../core/errors.ts";
import { checkExpansion } from "./bytes.ts";
import { cellTooLong, formatBytes } from "./limits.ts";
import type { Reading } from "./types.ts";

export interface XmlVisitor {
  open?(tag: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(tag: string): void;
}

const MAX_XML_DEPTH = 100;
const localName = (tag: string) => tag.slice(tag.indexOf(":") + 1);

function damaged(cause: unknown, file: string): InputError {
  if (cause instanceof InputError) return cause;
  return new InputError("the workbook is damaged or cut short. Save it again.", { file }, { cause });
}

/** The zip archive of XML parts that an xlsx file is. */
export class Workbook {
  readonly #zip: ZipFile;
  readonly #parts: Map<string, Entry>;
  readonly #reading: Reading;

  private constructor(zip: ZipFile, parts: Map<string, Entry>, reading: Reading) {
    this.#zip = zip;
    this.#parts = parts;
    this.#reading = reading;
  }

  static async open(bytes: AsyncIterable<Buffer>, reading: Reading): Promise<Workbook> {
    const { file, limits } = reading;
    const chunks: Buffer[] = [];
    let packed = 0;
    for await (const chunk of bytes) {
      chunks.push(chunk);
      packed += chunk.length;
      if (packed > limits.workbookBytes) {
        const reason = `the workbook is larger than ${formatBytes(limits.workbookBytes)}, the limit. Save it as CSV.`;
        throw new LimitError(reason, { file });
      }
    }
    try {
      const zip = await fromBufferPromise(Buffer.concat(chunks));
      if (zip.entryCount > limits.workbookParts) {
        throw new LimitError(`the workbook has more than ${limits.workbookParts} parts, the limit`, { file });
      }
      const parts = new Map<string, Entry>();
      let unpacked = 0;
      for await (const entry of zip.eachEntry()) {
        parts.set(entry.fileName.toLowerCase(), entry);
        // yauzl stops a part that outgrows its declared size.
        unpacked += entry.uncompressedSize;
        checkExpansion(packed, unpacked, reading);
      }
      return new Workbook(zip, parts, reading);
    } catch (cause) {
      throw damaged(cause, file);
    }
  }

  has(path: string): boolean {
    return this.#parts.has(path.toLowerCase());
  }

  /** Feeds a part to `visitor`, pausing after each chunk. A part that is not there is empty. */
  async *stream(path: string, visitor: XmlVisitor): AsyncGenerator<void> {
    const { file, limits } = this.#reading;
    const entry = this.#parts.get(path.toLowerCase());
    if (!entry) return;
    let depth = 0;
    let sinceTag = 0;
    const parser = new Parser(
      {
        onopentag(tag, attributes) {
          sinceTag = 0;
          if (++depth > MAX_XML_DEPTH) throw new Error("The XML is nested too deeply");
          visitor.open?.(localName(tag), attributes);
        },
        ontext: (text) => visitor.text?.(text),
        onclosetag(tag) {
          depth--;
          visitor.close?.(localName(tag));
        },
      },
      { xmlMode: true },
    );
    try {
      const stream = await this.#zip.openReadStreamPromise(entry);
      for await (const text of stream.setEncoding("utf8")) {
        sinceTag += text.length;
        parser.write(text);
        if (sinceTag > limits.rowLength) throw cellTooLong(this.#reading);
        yield;
      }
    } catch (cause) {
      throw damaged(cause, file);
    }
  }

  async read(path: string, visitor: XmlVisitor): Promise<void> {
    for await (const _ of this.stream(path, visitor));
  }
}
