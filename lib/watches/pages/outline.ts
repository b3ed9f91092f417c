import { type Element, isTag, isText, type ParentNode, type Text } from "domhandler";
import { prevElementSibling, textContent } from "domutils";
import { leadingText, PRICE_DATA, parseHtml } from "./document.ts";
import type { Ignorer } from "./ignore.ts";
import { CODE, HEADING, REVEALED } from "./page.ts";
import { tidy } from "./text.ts";

export interface Block {
  text: string;
  role: number;
  /** The share of its text that stands in links and buttons. */
  linked: number;
  /** The nodes that its text came from. */
  parts: Text[];
}

/** An element that holds whole blocks: those from `start` up to `end`. */
export interface Region {
  element: Element;
  start: number;
  end: number;
}

/** All that one walk over a document finds. */
export interface Outline {
  blocks: Block[];
  /** Children come before their parents. */
  regions: Region[];
  title: string;
  language?: string;
  anchors: Element[];
  /** What a visitor can click or choose without leaving the page. */
  controls: Element[];
  frames: Element[];
  /** Its `meta`, `link` and `base` elements. */
  declarations: Element[];
  scripts: Element[];
  /** JSON with prices, from attributes. */
  priceData: string[];
  /** Outermost microdata items. */
  items: Element[];
  noscripts: Element[];
  /** Whether it has an empty element of the kind that a script renders a whole page into. */
  hasEmptyMount: boolean;
  /** Shown elements with nothing in them, which a script may be about to fill. */
  blanks: Element[];
  /** How many pictures, videos and frames it shows. */
  media: number;
  /** The `alt` text of each image, with the number of the block in or before which it stands. */
  pictures: { text: string; block: number }[];
  codeCells: string[];
}

type Layout = "block" | "heading" | "code" | "cell" | "control" | "break" | "declaration" | "media" | "unseen";

const LAYOUTS = new Map(
  Object.entries({
    block: `address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
      footer form header hgroup hr legend li main menu nav ol option p section select summary table tr ul`,
    heading: "h1 h2 h3 h4 h5 h6",
    code: "pre",
    cell: "td th",
    control: "a button label",
    break: "br",
    declaration: "meta link base",
    media: "img video audio iframe frame object embed",
    unseen: "style template svg canvas textarea datalist noframes rp annotation",
  }).flatMap(([layout, names]) => names.split(/\s+/).map((name) => [name, layout as Layout] as const)),
);

const MOUNTS = new Set(["app", "root", "main", "app-root", "__next", "__nuxt", "___gatsby"]);
const FRAMES = new Set(["iframe", "frame", "object", "embed"]);
const BOXES = new Set(["div", "main", "section", "ul", "table", "tbody", "p", "span", "td", "b", "strong"]);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
/** Tabs and accordions open at a click, and streamed pages arrive in hidden parts named like "S:1". */
const SHOWN_LATER = /\btab|accordion|collaps|panel|faq|answer|\bS:\d/;

function isHidden({ name, attribs }: Element): boolean {
  if (attribs.hidden === undefined && !(attribs.style && HIDING_STYLE.test(attribs.style))) return false;
  if (name === "body" || name === "html" || attribs.hidden === "until-found") return false;
  return !SHOWN_LATER.test(`${attribs.role} ${attribs.class} ${attribs.id}`);
}

const CONTROLS = new Set(["button", "summary", "label", "option", "input"]);
const QUESTIONS = /^(?:h[2-6]|dt)$/;
/** Tokens, ids and JSON, which pages hide for their scripts. */
const MACHINE_TEXT = /^(?=.*\d)[\w+/=.:-]{8,}$|^[[{]/;

function isControl({ name, attribs }: Element): boolean {
  if (CONTROLS.has(name)) return name !== "input" || attribs.type === "checkbox" || attribs.type === "radio";
  const { role, href, onclick } = attribs;
  return (
    role === "tab" || role === "button" || href?.[0] === "#" || (onclick ?? attribs["aria-controls"]) !== undefined
  );
}

/** Whether the element stands under a heading or a question, which a script may make clickable. */
function followsQuestion(element: Element): boolean {
  const above = prevElementSibling(element);
  return above !== null && (QUESTIONS.test(above.name) || /[?？]$/.test(leadingText(above)));
}

class Walker {
  readonly outline: Outline = {
    blocks: [],
    regions: [],
    title: "",
    anchors: [],
    controls: [],
    frames: [],
    declarations: [],
    scripts: [],
    priceData: [],
    items: [],
    noscripts: [],
    hasEmptyMount: false,
    blanks: [],
    media: 0,
    pictures: [],
    codeCells: [],
  };
  readonly #ignorer: Ignorer;
  #text = "";
  #parts: Text[] = [];
  #linkedLength = 0;
  #codeLength = 0;
  #separator = "";
  #role = 0;
  #inControl = false;
  #inCode = false;
  #inItem = false;
  #hidden = false;
  /** What a click reveals waits for the end of the current block, so that it never splits or joins shown text. */
  #waiting: { parent: ParentNode; inItem: boolean }[] = [];
  /** How many blocks and media are shown without a click. */
  shown = 0;

  constructor(ignorer: Ignorer) {
    this.#ignorer = ignorer;
  }

  endBlock(): void {
    this.#separator = "";
    if (this.#text) this.#keepBlock();
    if (this.#waiting.length > 0) this.#reveal();
  }

  #keepBlock(): void {
    const whole = tidy(this.#text);
    const text = this.#ignorer.strip(whole);
    const role = this.#role | (this.#codeLength >= whole.length ? CODE : 0);
    const linked = Math.min(1, this.#linkedLength / whole.length);
    if (text && !(role & REVEALED && MACHINE_TEXT.test(text))) {
      this.outline.blocks.push({ text, role, linked, parts: this.#parts });
      if (!(role & REVEALED)) this.shown++;
    }
    this.#parts = [];
    this.#text = "";
    this.#linkedLength = 0;
    this.#codeLength = 0;
  }

  #reveal(): void {
    const [role, inItem] = [this.#role, this.#inItem];
    for (const waiting of this.#waiting.splice(0)) {
      [this.#role, this.#inItem] = [REVEALED, waiting.inItem];
      if (isTag(waiting.parent) && waiting.parent.name !== "template") this.#lay(waiting.parent);
      else this.visitChildren(waiting.parent);
      this.endBlock();
    }
    [this.#role, this.#inItem] = [role, inItem];
  }

  /** Whether a visitor can bring out this element, which is not shown at first. */
  #isRevealable(element: Element): boolean {
    if (element.children.length === 0 || (element.attribs.itemprop ?? element.attribs.itemscope) !== undefined)
      return false;
    return this.outline.controls.length > 0 || followsQuestion(element);
  }

  visitChildren(parent: ParentNode): void {
    for (const node of parent.children) {
      if (isText(node)) this.#write(node);
      else if (isTag(node) && !this.#ignorer.ignores(node)) this.#visit(node);
    }
  }

  #write(node: Text): void {
    if (this.#hidden) return;
    const { data } = node;
    const { length } = data.trim();
    if (length === 0) {
      this.#separator ||= " ";
      return;
    }
    this.#text = this.#text ? this.#text + this.#separator + data : data;
    this.#separator = "";
    this.#parts.push(node);
    if (this.#inControl) this.#linkedLength += length + 1;
    if (this.#inCode) this.#codeLength += length + 1;
  }

  #visit(element: Element): void {
    const hidden = this.#hidden;
    const inItem = this.#inItem;
    if (element.attribs[PRICE_DATA]) this.outline.priceData.push(element.attribs[PRICE_DATA]);
    if (!inItem && (element.attribs.itemscope ?? element.attribs.itemprop) !== undefined) {
      this.outline.items.push(element);
      this.#inItem = true;
    }
    if (isControl(element)) this.outline.controls.push(element);
    const isClosed = !hidden && isHidden(element);
    const isShadowRoot = !hidden && element.attribs.shadowrootmode !== undefined;
    if (isShadowRoot || (isClosed && this.#isRevealable(element))) {
      this.#waiting.push({ parent: element, inItem: this.#inItem });
    } else {
      this.#hidden ||= isClosed;
      const { name, children, attribs } = element;
      const isBox = children.length === 0 && (BOXES.has(name) || name.includes("-"));
      if (isBox && !this.#hidden && !(this.#role & REVEALED)) this.outline.blanks.push(element);
      const { shown } = this;
      this.#lay(element);
      if (shown === this.shown && !this.#text && MOUNTS.has(attribs.id ?? name)) this.outline.hasEmptyMount = true;
    }
    this.#hidden = hidden;
    this.#inItem = inItem;
  }

  #lay(element: Element): void {
    const layout = LAYOUTS.get(element.name);
    if (layout === undefined) this.#layOther(element);
    else if (layout === "declaration") this.outline.declarations.push(element);
    else if (layout === "control") this.#layControl(element);
    else if (layout === "media") this.#layMedia(element);
    else if (layout === "unseen") return;
    else if (this.#hidden) this.visitChildren(element);
    else if (layout === "cell") this.#layCell(element);
    else if (layout === "break") {
      if (this.#separator === "\n") this.endBlock();
      else this.#separator = "\n";
    } else this.#layBlock(element, layout === "heading" ? HEADING : layout === "code" ? CODE : 0);
  }

  #layBlock(element: Element, role: number): void {
    const { blocks, regions } = this.outline;
    this.endBlock();
    const start = blocks.length;
    const outerRole = this.#role;
    this.#role |= role;
    this.visitChildren(element);
    this.endBlock();
    this.#role = outerRole;
    if (blocks.length > start) regions.push({ element, start, end: blocks.length });
  }

  #layMedia(element: Element): void {
    if (this.#hidden) return;
    const { outline } = this;
    const { srcdoc, alt = "" } = element.attribs;
    // An inline frame within a revealed one is left, since each level would be parsed again.
    if (srcdoc && !(this.#role & REVEALED)) this.#waiting.push({ parent: parseHtml(srcdoc, true), inItem: false });
    else if (FRAMES.has(element.name)) outline.frames.push(element);
    if (this.#role & REVEALED) return;
    const text = this.#ignorer.strip(tidy(alt));
    outline.media++;
    this.shown++;
    if (text) outline.pictures.push({ text, block: outline.blocks.length });
  }

  #layCell(element: Element): void {
    const [codeBefore, partsBefore] = [this.#codeLength, this.#parts.length];
    this.#separator = " | ";
    this.visitChildren(element);
    if (this.#parts.length === partsBefore && !(this.#role & REVEALED)) this.#layIcon(element);
    const code = this.#codeLength - codeBefore;
    const text = code > 0 ? tidy(textContent(element)) : "";
    if (text && code >= text.length) this.outline.codeCells.push(text);
  }

  /** A tick or a cross that is drawn says what a plan includes. It is known by the first words of its row. */
  #layIcon(cell: Element): void {
    let icon: Element | undefined = cell;
    while (icon && !icon.attribs["aria-label"] && icon.name !== "title") icon = icon.children.find(isTag);
    const [row] = this.#parts;
    if (!icon || !row || this.#ignorer.ignores(icon)) return;
    const text = this.#ignorer.strip(tidy(`${row.data}: ${icon.attribs["aria-label"] ?? textContent(icon)}`));
    if (text) this.outline.pictures.push({ text, block: this.outline.blocks.length });
  }

  #layControl(element: Element): void {
    if (element.attribs.href !== undefined) this.outline.anchors.push(element);
    // Links set side by side are spaced by style sheets, and would otherwise run together.
    if (element.prev && isTag(element.prev)) this.#separator ||= " ";
    const outer = this.#inControl;
    this.#inControl = true;
    this.visitChildren(element);
    this.#inControl = outer;
  }

  #layOther(element: Element): void {
    const { outline } = this;
    const { name } = element;
    if (name === "script") outline.scripts.push(element);
    else if (name === "title") outline.title ||= this.#ignorer.strip(tidy(textContent(element)));
    else if (name === "noscript") outline.noscripts.push(element);
    else if (name === "area") outline.anchors.push(element);
    else {
      if (name === "html") outline.language ??= element.attribs.lang;
      const outer = this.#inCode;
      this.#inCode ||= name === "code" || name === "samp" || name === "tt";
      this.visitChildren(element);
      this.#inCode = outer;
    }
  }
}

export function outlineOf(document: ParentNode, ignorer: Ignorer): Outline {
  const walker = new Walker(ignorer);
  walker.visitChildren(document);
  walker.endBlock();
  if (walker.shown === walker.outline.media) {
    // Some scripted sites keep the whole page in `noscript`.
    for (const element of [...walker.outline.noscripts]) walker.visitChildren(element);
    walker.endBlock();
  }
  return walker.outline;
}
