import { StringDecoder } from "node:string_decoder";
import { Parser } from "htmlparser2";
import { LimitError } from "../../../core/errors.ts";
import { cellTooLong } from "../limits.ts";
import type { Reading } from "../types.ts";
import type { Archive } from "./archive.ts";

export interface XmlVisitor {
  open?(tag: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(tag: string): void;
}

const MAX_XML_DEPTH = 100;
const localName = (tag: string) => tag.slice(tag.indexOf(":") + 1);

/** The XML parts of an xlsx file. */
export class Workbook {
  readonly #archive: Archive;
  readonly #reading: Reading;

  constructor(archive: Archive, reading: Reading) {
    this.#archive = archive;
    this.#reading = reading;
  }

  /** Feeds a part to `visitor`, pausing after each chunk. A part that is not there is empty. */
  async *stream(path: string, visitor: XmlVisitor): AsyncGenerator<void> {
    const { file, limits } = this.#reading;
    if (!this.#archive.has(path)) return;
    let depth = 0;
    let sinceTag = 0;
    const parser = new Parser(
      {
        onopentag(tag, attributes) {
          sinceTag = 0;
          if (++depth > MAX_XML_DEPTH) throw new LimitError("the workbook's XML is nested too deeply", { file });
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
    const decoder = new StringDecoder();
    for await (const chunk of this.#archive.read(path)) {
      const text = decoder.write(chunk);
      sinceTag += text.length;
      parser.write(text);
      if (sinceTag > limits.rowLength) throw cellTooLong(this.#reading);
      yield;
    }
  }

  async read(path: string, visitor: XmlVisitor): Promise<void> {
    for await (const _ of this.stream(path, visitor));
  }
}
