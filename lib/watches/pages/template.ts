import { MAIN, mainBlocks, type Page, PICTURE } from "./page.ts";
import { countOf, likeness, textLength, wordsOf } from "./text.ts";

/** A notice has little else to say, which tells it from an article about such notices. */
export const NOTICE_LENGTH = 600;
/** A notice may still share the site's name with the page that it hides. */
const NEXT_TO_NOTHING = { blocks: 0.15, words: 0.35 };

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

/** The text and links that a site puts on most of its pages. */
export class Template {
  readonly #parts: Set<string>;

  constructor(pages: Page[]) {
    const counts = countOf(pages.flatMap(({ blocks, links }) => [...new Set(blocks), ...links]));
    this.#parts = new Set([...counts].flatMap(([part, count]) => (count > Math.max(1, pages.length / 2) ? part : [])));
  }

  /** Whether a page still has most of what was its own. */
  keepsContent(former: Page, page: Page): boolean {
    const own = mainBlocks(former).filter((block) => !this.#parts.has(block));
    return shareKept(own, page) > 0.5;
  }

  /** Whether a few words, in any language, stand where a page was: with neither its text nor its menus. */
  isBareNotice(former: Page, page: Page): boolean {
    const length = textLength(page.blocks);
    if (former.condition !== "ok" || page.condition !== "ok" || (page.rendered && !former.rendered)) return false;
    if (length >= NOTICE_LENGTH || page.offers.length > 0 || former.rules.join() !== page.rules.join()) return false;
    if (!sharesNothing(former, page)) return false;
    const menus = former.blocks.filter((block, at) => this.#parts.has(block) || !(former.roles[at] & (MAIN | PICTURE)));
    const frame = [...menus, ...former.links.filter((link) => this.#parts.has(link))];
    if (frame.length === 0) return textLength(former.blocks) > Math.max(NOTICE_LENGTH / 2, 3 * length);
    const shown = new Set([...page.blocks, ...page.links]);
    return frame.filter((part) => shown.has(part)).length < frame.length / 2;
  }
}
