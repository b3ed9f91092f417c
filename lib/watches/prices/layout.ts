import type { Element, Node } from "domhandler";
import { prevElementSibling } from "domutils";
import { shorten } from "../../core/wording.ts";
import { countriesOf } from "../pages/currencies.ts";
import type { Block, Outline, Region } from "../pages/outline.ts";
import { HEADING, REVEALED } from "../pages/page.ts";
import { countOf, likeness, titleParts, wordsOf } from "../pages/text.ts";
import { around } from "./lines.ts";
import { matching } from "./model.ts";
import { BUY_BUTTON, PRICE_LIST, SUGGESTIONS } from "./vocabulary.ts";

/** Parts of a page, by an element's tag, class and id. */
const ZONES = {
  frame: /^(?:nav|footer|header) |announcement|mega-?menu|navbar|top-?bar/i,
  popup: /^(?:dialog|select) |mini-?cart|drawer|popup|modal/i,
  quote: /^(?:pre|code|blockquote) |(?<!p)reviews?(?![a-z])|comments?(?![a-z])|testimonial/i,
  filter: /facet|filters|filter[-_]*(?:group|panel|option)|refinement|price-?(?:filter|slider)/i,
  suggested: /related|recommendation|upsell|cross-?sell|recently|sponsored|similar/i,
};

export const labelOf = ({ name, attribs }: Element): string => `${name} ${attribs.class ?? ""} ${attribs.id ?? ""}`;
export const holds = ({ start, end }: Region, block = -1): boolean => block >= start && block < end;

/** Where things stand on a page, for telling what an amount belongs to. Most pages have none, so all is found late. */
export class Layout {
  readonly blocks: Block[];
  readonly countries: string[];
  /** The block that names what the page is about, or -1. */
  headline = -1;
  /** The blocks that say "Add to cart". */
  buttons: number[] = [];
  /** For each block: 1 for `h1`, and 7 for what is no heading. */
  ranks: number[] = [];
  /** How often each block's text stands on the page. */
  repeats = new Map<string, number>();
  readonly #outline: Outline;
  readonly #path?: string;
  #isPriceList?: boolean;
  #regions?: Map<Element, Region>;
  readonly #regionsAround: Region[][] = [];
  readonly #zones = new Map<Element, string[]>();
  readonly #shapes = new Map<Element | string, number>();
  readonly #isSuggested: boolean[] = [];

  constructor(outline: Outline, url: string) {
    [this.blocks, this.#outline, this.#path] = [outline.blocks, outline, URL.parse(url)?.pathname];
    this.countries = countriesOf(url, outline.language);
  }

  /** Whether the page calls itself a menu or a price list. */
  get isPriceList(): boolean {
    const isHead = ({ text, role, linked }: Block, at: number) =>
      text.length < 80 && linked === 0 && (at === 0 || role & HEADING || text.includes(" | "));
    const heads = () => [this.#outline.title, this.#path, ...this.blocks.filter(isHead).map(({ text }) => text)];
    this.#isPriceList ??= PRICE_LIST.test(heads().join());
    return this.#isPriceList;
  }

  /** What the page is about. */
  get subject(): string | undefined {
    return shorten(this.blocks[this.headline]?.text ?? titleParts(this.#outline.title)[0] ?? "", 200) || undefined;
  }

  /** The texts of links and of suggestions, among which are the names of other products. */
  tileTexts(): Set<string | undefined> {
    const tiles = this.blocks.filter(({ parts }, at) => this.#isSuggested[at] || linkOf(parts[0].parent));
    return new Set(tiles.map(({ text }) => text));
  }

  /** Finds the headings, the buttons and the rows of suggestions. */
  survey(): void {
    const { blocks, title } = this.#outline;
    const headingOf = ({ role, parts }: Block) =>
      role & HEADING && around(parts[0].parent).find(({ name }) => /^h\d$/.test(name))?.name[1];
    this.ranks = blocks.map((block) => Number(headingOf(block) || 7));
    this.repeats = countOf(blocks.map(({ text }) => text));
    this.buttons = blocks.flatMap(({ text }, at) => (text.length < 80 && BUY_BUTTON.test(text) ? at : []));
    // A logo can be an `h1` too, so the title has a say.
    const titled = wordsOf(title);
    const fit = blocks.map(({ text, role }, at) => {
      const isNamed = role & HEADING || (text.length > title.length / 4 && title.startsWith(text));
      return isNamed && !(role & REVEALED) ? likeness(wordsOf(text), titled) + (this.ranks[at] === 1 ? 0.51 : 0) : 0;
    });
    this.headline = fit.indexOf(fit.reduce((most, each) => Math.max(most, each), 0.5));
    // Whatever they are called, the elements around the headline hold the page itself.
    for (const outer of around(blocks[this.headline]?.parts[0].parent ?? null)) this.#zones.set(outer, []);
    for (const [at, { text }] of blocks.entries()) {
      if (this.#isSuggested[at] || text.length > 70 || !SUGGESTIONS.test(text)) continue;
      const end = this.regionsAround(at).find((region) => region.end > at + 1)?.end ?? blocks.length;
      const goesOn = (next: number) => next !== this.headline && this.ranks[next] >= Math.min(2, this.ranks[at]);
      for (let next = at + 1; next < end && goesOn(next); next++) this.#isSuggested[next] = true;
    }
  }

  /** The parts of the page that an element lies in, such as a footer or a row of suggestions. */
  zonesOf(element: Element, block = -1): string[] {
    if (!this.#zones.has(element)) {
      const [, outer] = around(element, 2);
      const own = /^(?:main|body|html)$/.test(element.name) ? [] : matching(ZONES, labelOf(element));
      this.#zones.set(element, [...new Set([...own, ...(outer ? this.zonesOf(outer) : [])])]);
    }
    return [...(this.#zones.get(element) ?? []), ...(this.#isSuggested[block] ? ["suggested"] : [])];
  }

  /** A number for the tags that lead from the root to an element. The same field of repeated records has one shape. */
  shapeOf(element: Element): number {
    if (!this.#shapes.has(element)) {
      const [, outer] = around(element, 2);
      const path = `${outer && this.shapeOf(outer)} ${element.name}`;
      if (!this.#shapes.has(path)) this.#shapes.set(path, this.#shapes.size);
      this.#shapes.set(element, this.#shapes.get(path) as number);
    }
    return this.#shapes.get(element) as number;
  }

  /** The elements around a block, from the inside out. */
  regionsAround(block: number): Region[] {
    this.#regions ??= new Map(this.#outline.regions.map((region) => [region.element, region]));
    if (block < 0) return [];
    const outer = this.#regionsAround[block] ? [] : around(this.blocks[block].parts[0].parent);
    this.#regionsAround[block] ??= outer.flatMap((each) => this.#regions?.get(each) ?? []);
    return this.#regionsAround[block];
  }

  /** Where a block belongs in the flow of text. A price that a click reveals is listed last, but stands in its card. */
  placeOf(block: number): number {
    const regions = this.blocks[block].role & REVEALED ? this.regionsAround(block) : [];
    const host = regions.findIndex((region) => !holds(region, block));
    const own = regions[host - 1];
    if (host < 0 || own?.end - own?.start > 2) return block;
    const before = own && prevElementSibling(own.element);
    return ((before && this.#regions?.get(before)) || regions[host]).end - 1;
  }

  /** The heading of the section that a block is in. A heading is not in the section of its like. */
  sectionOf(block: number): string | undefined {
    return this.blocks[this.ranks.findLastIndex((rank, at) => at < block && rank < this.ranks[block])]?.text;
  }
}

/** The address of the other page that an element links to. */
export const linkOf = (element: Node | null): string | undefined =>
  around(element, 8).find(({ attribs }) => /^(?!#|javascript:)./.test(attribs.href ?? ""))?.attribs.href;
