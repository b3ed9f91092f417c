import { isUtf8 } from "node:buffer";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { type ChildNode, type Element, isTag, isText, type ParentNode, type Text } from "domhandler";
import { decodeHTML, decodeHTMLAttribute } from "entities";
import sniffEncoding from "html-encoding-sniffer";
import { Parser } from "htmlparser2";
import { MAX_DEPTH } from "./limits.ts";
import type { FetchedPage } from "./page.ts";

/** All that reading a page looks at. As a key, the one shared copy of a name is far quicker than each tag's own. */
const ATTRIBUTES = new Map(
  "alt aria-controls aria-label class colspan content data data-price data-src hidden href hreflang http-equiv id itemprop itemscope itemtype lang name onclick property rel role rowspan shadowrootmode src srcdoc style type value"
    .split(" ")
    .map((name) => [name, name]),
);
/** Shops put their variants' prices into attributes of any name, as JSON. It is kept under this one. */
export const PRICE_DATA = "price data";
const holdsPrices = (value: string): boolean => (value[0] === "[" || value[0] === "{") && value.includes("price");
const RAW_TEXT = new Set(["script", "style", "textarea"]);

/** Builds domhandler's tree from plain objects of one shape, in a fraction of the time that its classes take. */
class TreeBuilder {
  readonly root = this.#node("root", "", {}, "") as ParentNode;
  depth = 0;
  #parent = this.root;

  /** The element whose attributes are being read. */
  opening?: Element;
  readonly #keepsAllAttributes: boolean;

  constructor(keepsAllAttributes: boolean) {
    this.#keepsAllAttributes = keepsAllAttributes;
  }

  onopentagname(name: string): void {
    this.opening = this.#append(this.#node("tag", name, {}, "") as Element);
    this.#parent = this.opening;
    this.depth++;
  }

  onattribute(written: string, value: string): void {
    if (this.opening && holdsPrices(value)) this.opening.attribs[PRICE_DATA] ??= decodeHTMLAttribute(value);
    const name = this.#keepsAllAttributes ? written : ATTRIBUTES.get(written);
    if (!this.opening || name === undefined) return;
    this.opening.attribs[name] ??= value.includes("&") ? decodeHTMLAttribute(value) : value;
  }

  onclosetag(): void {
    this.#parent = this.#parent.parent ?? this.root;
    this.depth--;
  }

  ontext(written: string): void {
    const data = written.includes("&") && !RAW_TEXT.has((this.#parent as Element).name) ? decodeHTML(written) : written;
    const last = this.#parent.children.at(-1);
    if (last && isText(last)) last.data += data;
    else this.#append(this.#node("text", "", undefined, data) as Text);
  }

  #node(type: string, name: string, attribs: Record<string, string> | undefined, data: string): unknown {
    return { type, name, attribs, data, children: attribs && [], parent: null, prev: null, next: null };
  }

  #append<Child extends ChildNode>(child: Child): Child {
    child.parent = this.#parent;
    child.prev = this.#parent.children.at(-1) ?? null;
    if (child.prev) child.prev.next = child;
    this.#parent.children.push(child);
    return child;
  }
}

/** The parser's work for each tag grows with its depth, so tags past the limit are made childless. */
class ShallowParser extends Parser {
  readonly #handler: TreeBuilder;
  #tooDeep = false;

  constructor(handler: TreeBuilder) {
    // The parser runs much faster over text and attributes when it need not look for entities.
    super(handler, { decodeEntities: false });
    this.#handler = handler;
  }

  override onopentagname(start: number, end: number): void {
    this.#tooDeep = this.#handler.depth > MAX_DEPTH;
    this.#handler.opening = undefined;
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

/** The first element of this name below another. domutils' own search trips over the text nodes of this tree. */
export function firstNamed(parent: Element, name: string): Element | undefined {
  for (const child of parent.children) {
    const found = isTag(child) ? (child.name === name ? child : firstNamed(child, name)) : undefined;
    if (found) return found;
  }
}

/** The first text in an element, such as a button's words. It looks at only a few nodes, however many there are. */
export function leadingText(element: Element): string {
  const waiting: ChildNode[] = [element];
  for (let looked = 0; looked < 20 && waiting.length > 0; looked++) {
    const node = waiting.shift() as ChildNode;
    if (isText(node) && node.data.trim()) return node.data.trim().slice(0, 300);
    if (isTag(node) && node.name !== "svg") waiting.unshift(...node.children.slice(0, 10));
  }
  return "";
}

const BEYOND_ASCII = /[^\0-\x7f]/g;

/** The encoding of bytes that were taken for UTF-8 and are not. A stray byte in text that is UTF-8 changes nothing. */
function encodingOfMisread(text: string): string {
  const signs = text.slice(0, 1_000_000).match(BEYOND_ASCII) ?? [];
  const late = /<meta[^>]{1,200}charset\s*=\s*["']?([\w-]+)/i.exec(text)?.[1];
  const declared = late && !/^utf/i.test(late) && normalizeEncoding(late);
  return declared || (signs.filter((sign) => sign === "\ufffd").length > signs.length / 2 ? "windows-1252" : "utf-8");
}

export function decodePage({ bytes, contentType }: FetchedPage): string {
  const transportLayerEncodingLabel =
    contentType?.match(/charset\s*=\s*["']?([\w:.-]+)/i)?.[1] ??
    String.fromCharCode(...bytes.subarray(0, 100)).match(/^<\?xml [^>]*encoding=["']((?!utf-16)[\w:.-]+)/i)?.[1];
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: "UTF-8" }).toLowerCase();
  const text = legacyHookDecode(bytes, encoding);
  return encoding === "utf-8" && !isUtf8(bytes) ? legacyHookDecode(bytes, encodingOfMisread(text)) : text;
}

/** Users' selectors may name any attribute, so with them all are kept. */
export function parseHtml(html: string, keepsAllAttributes: boolean): ParentNode {
  const handler = new TreeBuilder(keepsAllAttributes);
  new ShallowParser(handler).end(html);
  return handler.root;
}

export const parsePage = (fetched: FetchedPage, keepsAllAttributes: boolean): ParentNode =>
  parseHtml(decodePage(fetched), keepsAllAttributes);
