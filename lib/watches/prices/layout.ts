import type { Element } from "domhandler";
import { nextElementSibling, prevElementSibling } from "domutils";
import type { Block, Outline, Region } from "../pages/outline.ts";
import { HEADING } from "../pages/page.ts";
import { mayBeName } from "./labels.ts";
import { ancestorsOf, closest } from "./lines.ts";
import { SELECT, SUGGESTIONS } from "./vocabulary.ts";

const ASIDE_TAGS = new Set(["nav", "footer", "select", "dialog", "pre", "code", "blockquote"]);
const ASIDE_NAMES =
  /related|recommendation|upsell|cross-?sell|recently|mini-?cart|drawer|reviews?(?![a-z])|comments?(?![a-z])|testimonial|facet|price-?(?:filter|range|slider)|announcement|mega-?menu|navbar|popup|sponsored/i;
const CONTROL = /^(?:a|button|label) |btn|button/;
const TITLE_CLASS = /title|name|heading/i;
/** How many blocks a price can stand from its name. */
const REACH = 25;

/** Blocks from `start` up to `end`. */
export type Span = Pick<Region, "start" | "end">;

const kindOf = ({ name, attribs }: Element): string => `${name} ${attribs.class?.split(" ")[0]}`;
const areAlike = (a: Element, b: Element | null): boolean => b !== null && kindOf(a) === kindOf(b);

/** Whether it is one of a row of like elements, as cards are. */
const hasTwin = (element: Element): boolean =>
  areAlike(element, prevElementSibling(element)) || areAlike(element, nextElementSibling(element));

/** Where things stand on a page, for telling what a price belongs to. */
export class Layout {
  /** The blocks that head the page. */
  readonly headlines: number[];
  readonly #blocks: Block[];
  readonly #regions: Map<Element, Region>;
  readonly #isAside = new Map<Element, boolean>();
  /** For each block, the nearest heading at or above it. */
  readonly #headings: number[] = [];

  constructor({ blocks, regions }: Outline) {
    this.#blocks = blocks;
    this.#regions = new Map(regions.map((region) => [region.element, region]));
    const headlines = regions.filter(({ element }) => element.name === "h1");
    this.headlines = headlines.map(({ start }) => start);
    // Whatever they are called, the elements around the headline hold the page itself.
    for (const { element } of headlines) for (const outer of ancestorsOf(element)) this.#isAside.set(outer, false);
    for (const [at, { role }] of blocks.entries())
      this.#headings[at] = role & HEADING ? at : (this.#headings[at - 1] ?? -1);
  }

  /** Whether it stands in a menu, a cart, a review or a row of suggestions. */
  isAside(element: Element): boolean {
    let verdict = this.#isAside.get(element);
    if (verdict === undefined) {
      const { name, attribs } = element;
      const [outer] = ancestorsOf(element, 1);
      // A card can have a footer of its own.
      const isPartOfCard = name === "footer" && closest(element, hasTwin, 2);
      verdict =
        !/^(?:main|body|html)$/.test(name) &&
        ((ASIDE_TAGS.has(name) && !isPartOfCard) ||
          ASIDE_NAMES.test(`${attribs.class} ${attribs.id}`.replace(/preview/gi, "")) ||
          this.#opensWithSuggestions(element) ||
          (outer !== undefined && this.isAside(outer)));
      this.#isAside.set(element, verdict);
    }
    return verdict;
  }

  #opensWithSuggestions(element: Element): boolean {
    const first = this.#blocks[this.#regions.get(element)?.start ?? -1];
    return first !== undefined && first.text.length < 60 && SUGGESTIONS.test(first.text);
  }

  headingAbove(block: number): number {
    return this.#headings[block] ?? -1;
  }

  /** The elements around one that hold whole blocks, from the inside out. */
  regionsAround(element: Element): Region[] {
    return [element, ...ancestorsOf(element)].flatMap((each) => this.#regions.get(each) ?? []);
  }

  /** Whether two prices are set in boxes of one kind. */
  areBoxedAlike(a: Element, b: Element): boolean {
    const [first, second] = [a, b].map((element) => this.regionsAround(element)[0]?.element ?? element);
    return areAlike(first, second);
  }

  isLink(block: number): boolean {
    return closest(this.#blocks[block].parts[0], ({ attribs }) => /^[^#]/.test(attribs.href ?? "")) !== undefined;
  }

  #rankOf(block: number): string {
    return closest(this.#blocks[block].parts[0], ({ name }) => /^h\d$/.test(name))?.name ?? "";
  }

  /** The heading of the section that a block is in. A heading is not in the section of its like. */
  sectionOf(block: number): number {
    let at = this.headingAbove(block - 1);
    for (let left = 100; left > 0 && at >= 0 && this.#rankOf(at) === this.#rankOf(block); left--)
      at = this.headingAbove(at - 1);
    return at;
  }

  /**
   * The block that names a bare price. `free` is the stretch around it in which no other price stands, and
   * `isNextNamed` says that the next price needs no name of its own.
   */
  nameFor(element: Element, price: Span, free: Span, isNextNamed = false): number | undefined {
    const blocks = this.#blocks;
    const isHeading = (at: number) => Boolean(blocks[at].role & HEADING);
    const isButton = (at: number) =>
      SELECT.test(blocks[at].text) &&
      !isHeading(at) &&
      (at >= price.end || closest(blocks[at].parts[0], (outer) => CONTROL.test(kindOf(outer)), 2) !== undefined);
    const within = ({ start, end }: Span): number[] => {
      const from = Math.max(start, price.start - REACH);
      const all = Array.from({ length: Math.min(end, price.end + REACH) - from }, (_, at) => from + at);
      return all.filter((at) => (at < price.start || at >= price.end) && mayBeName(blocks[at].text) && !isButton(at));
    };
    const isTitled = (at: number) =>
      closest(blocks[at].parts[0], ({ attribs }) => TITLE_CLASS.test(attribs.class ?? ""), 2) !== undefined;
    const isShort = (at: number) => blocks[at].text.length < 70 && !/[.!?]$/.test(blocks[at].text);

    const cards = this.regionsAround(element).filter(({ start, end }) => start >= free.start && end <= free.end);
    const isWider = ({ start, end }: Span, at: number) => start !== cards[at - 1]?.start || end !== cards[at - 1].end;
    const inCards = cards
      .filter(isWider)
      .map(within)
      .filter((names) => names.length > 0);
    for (const names of inCards) {
      const above = names.filter((at) => at < price.start);
      const headings = above.filter(isHeading);
      // On one of a row of cards, a lesser heading is a motto.
      const top = cards.some(({ element, start }) => start <= headings[0] && hasTwin(element))
        ? headings.map((at) => this.#rankOf(at)).sort()[0]
        : undefined;
      const found = headings.findLast((at) => !top || this.#rankOf(at) === top) ?? above.findLast(isTitled);
      if (found !== undefined) return found;
    }
    const card = inCards.at(-1);
    if (card && card[0] < price.start) return card.find((at) => this.isLink(at) && at < price.start) ?? card[0];
    const titleBelow = card?.find((at) => at < price.end + 3 && (isHeading(at) || isTitled(at) || this.isLink(at)));
    // Without a card, the text since the last price must tell. A heading over several prices names none of them.
    const above = within({ start: free.start, end: price.start });
    const heading = above.findLast(isHeading);
    const headsOthers =
      heading !== undefined && !isNextNamed && this.headingAbove(free.end) === heading && free.end < blocks.length;
    const plain = above.filter((at) => at > (heading ?? -1) && isShort(at));
    if (titleBelow !== undefined && (heading === undefined || headsOthers || hasTwin(cards[cards.length - 1].element)))
      return titleBelow;
    if (heading !== undefined && !(headsOthers && plain.length > 0)) return heading;
    return (
      plain.filter((at) => at >= price.start - 2).find((at) => !/^\p{Ll}|,/u.test(blocks[at].text)) ?? plain.at(-1)
    );
  }
}
