import { hasPrice } from "./amounts.ts";
import { HEADING, MAIN, mainBlocks, type Page, PICTURE, REVEALED } from "./page.ts";
import { countOf, likeness, textLength, wordsOf } from "./text.ts";

/** A notice has little else to say, which tells it from an article about such notices. */
export const NOTICE_LENGTH = 600;
/** A notice may still share the site's name with the page that it hides. */
const NEXT_TO_NOTHING = { blocks: 0.15, words: 0.35 };

/** A shop that says this in place of its prices is working. */
const SOLD_OUT = /sold out|out of stock|fully booked|ausverkauft|épuisé|agotado|esaurito|uitverkocht/i;

/** The share of some blocks' text that a page has too. */
function shareKept(blocks: string[], page: Page): number {
  const kept = new Set(page.blocks);
  return textLength(blocks.filter((block) => kept.has(block))) / (textLength(blocks) || 1);
}

export function sharesNothing(former: Page, page: Page): boolean {
  const wordsOn = ({ blocks }: Page) => wordsOf(blocks.join(" "));
  return (
    shareKept(former.blocks, page) < NEXT_TO_NOTHING.blocks &&
    likeness(wordsOn(former), wordsOn(page)) < NEXT_TO_NOTHING.words
  );
}

const shownBlocks = ({ blocks, roles }: Page): string[] =>
  blocks.filter((_, at) => !(roles[at] & (PICTURE | REVEALED)));

/** What stands on a page whose content has gone. */
export interface Notice {
  /** Its new text, which may be none. */
  text: string;
  /**
   * `bare` has lost the site's menus too, and `gutted` has lost its offers, a long text or its end. `replaced` has only
   * had a short text replaced by another, which is a notice only if other pages say the same.
   */
  kind: "bare" | "gutted" | "replaced";
}

/** The same for two notices that differ only in a time or the number of a request. */
export const wordingOf = ({ text }: Notice): string => text.replace(/\S*\d\S*/g, "");

/** The text and links that a site puts on most of its pages. */
export class Template {
  readonly #parts: Set<string>;

  constructor(allPages: Page[]) {
    const pages = allPages.filter(({ format }) => !format);
    const counts = countOf(pages.flatMap(({ blocks, links }) => [...new Set(blocks), ...links]));
    this.#parts = new Set([...counts].flatMap(([part, count]) => (count > Math.max(1, pages.length / 2) ? part : [])));
  }

  /** Whether a page still has most of what was its own. */
  keepsContent(former: Page, page: Page): boolean {
    const own = mainBlocks(former).filter((block) => !this.#parts.has(block));
    return shareKept(own, page) > 0.5;
  }

  /** What has taken the place of a page's content, judged by its shape and so in any language. */
  noticeOn(former: Page, page: Page): Notice | undefined {
    if (former.condition !== "ok" || page.condition !== "ok" || former.rules.join() !== page.rules.join()) return;
    if ((page.rendered && !former.rendered) || [former.format, page.format].includes("catalogue")) return;
    const [before, after] = [shownBlocks(former), shownBlocks(page)];
    const [had, has] = [new Set(former.blocks), new Set(page.blocks)];
    const text = after.filter((block) => !had.has(block)).join(" ");
    if (this.#isBare(former, page)) return { text, kind: "bare" };
    if (text.length >= NOTICE_LENGTH / 2 || hasPrice(text) || SOLD_OUT.test(text)) return;

    const lost = before.filter((block) => !has.has(block));
    const areUnnamed = () => former.offers.every(({ name }) => !name || !after.some((block) => block.includes(name)));
    const lostOffers = page.offers.length === 0 && former.offers.length > 0;
    if (lostOffers && former.offers.length > 1 && lost.length >= former.offers.length && areUnnamed())
      return { text, kind: "gutted" };
    // A server that fails halfway sends the top of the page, and no footer.
    const hadFooter = !(former.roles[former.blocks.lastIndexOf(before.at(-1) ?? "")] & MAIN);
    const isTop = after.slice(0, -1).every((block, at) => block === before[at]);
    if (hadFooter && isTop && lost.at(-1) === before.at(-1) && shareKept(mainBlocks(former), page) < 0.7)
      return { text, kind: "gutted" };

    const body = former.blocks.filter((_, at) => (former.roles[at] & (MAIN | HEADING | PICTURE | REVEALED)) === MAIN);
    const own = body.filter((block) => !this.#parts.has(block));
    if (own.length === 0 || shareKept(own, page) >= NEXT_TO_NOTHING.blocks) return;
    if (likeness(wordsOf(own.join(" ")), wordsOf(text)) >= NEXT_TO_NOTHING.words) return;
    const wasLong = textLength(own) > Math.max(NOTICE_LENGTH / 2, 3 * text.length);
    return { text, kind: wasLong || (lostOffers && lost.length < before.length) ? "gutted" : "replaced" };
  }

  /** Whether a few words stand where a page was, with neither its text nor its menus. */
  #isBare(former: Page, page: Page): boolean {
    const length = textLength(shownBlocks(page));
    if (length >= NOTICE_LENGTH || page.offers.length > 0 || !sharesNothing(former, page)) return false;
    const menus = former.blocks.filter((block, at) => this.#parts.has(block) || !(former.roles[at] & (MAIN | PICTURE)));
    const frame = [...menus, ...former.links.filter((link) => this.#parts.has(link))];
    if (frame.length === 0) return textLength(former.blocks) > Math.max(NOTICE_LENGTH / 2, 3 * length);
    const shown = new Set([...page.blocks, ...page.links]);
    return frame.filter((part) => shown.has(part)).length < frame.length / 2;
  }
}
