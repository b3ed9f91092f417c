import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { type Document, DomHandler } from "domhandler";
import sniffEncoding from "html-encoding-sniffer";
import { Parser } from "htmlparser2";
import { MAX_DEPTH } from "./limits.ts";
import type { FetchedPage } from "./page.ts";

const RAW_TEXT = new Set(["script", "style", "textarea"]);

class DepthHandler extends DomHandler {
  get depth(): number {
    return this.tagStack.length;
  }
}

/** The parser's work for each tag grows with its depth, so tags past the limit are made childless. */
class ShallowParser extends Parser {
  readonly #handler: DepthHandler;
  #tooDeep = false;

  constructor(handler: DepthHandler) {
    super(handler);
    this.#handler = handler;
  }

  override onopentagname(start: number, end: number): void {
    this.#tooDeep = this.#handler.depth > MAX_DEPTH;
    super.onopentagname(start, end);
  }

  override onclosetag(start: number, end: number): void {
    this.#tooDeep = false;
    super.onclosetag(start, end);
  }

  protected override isVoidElement(name: string): boolean {
    return this.#tooDeep ? !RAW_TEXT.has(name) : super.isVoidElement(name);
  }
}

export function parsePage({ bytes, contentType }: FetchedPage): Document {
  const transportLayerEncodingLabel = contentType?.match(/charset\s*=\s*["']?([\w:.-]+)/i)?.[1];
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: "UTF-8" });
  const handler = new DepthHandler();
  new ShallowParser(handler).end(legacyHookDecode(bytes, encoding.toLowerCase()));
  return handler.root;
}
