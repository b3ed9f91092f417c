import { mainBlocks, type Page } from "../pages/page.ts";
import { textLength } from "../pages/text.ts";

/** How one folder of a site answers for an address that does not exist. */
export interface MissingPage {
  /** Where it redirects to. */
  target?: string;
  /** What it shows with a 200, for each made-up address. Two show which parts vary. */
  samples: Page[];
}

export const MADE_UP_NAMES = ["compset-check-for-missing-pages", "no-such-page-asked-by-compset"];

const nameOf = (page: Page): string => new URL(page.url).pathname.split("/").findLast(Boolean) ?? "/";

/** The sample's text as it would read at another page's address, since "not found" pages often quote the address. */
function textAt(sample: Page, page: Page): string[] {
  const [from, to] = [sample, page].map(({ url }) => new URL(url).pathname);
  const echo = new RegExp(`(${from.replace(/[^\w/-]/g, "\\$&")})|${MADE_UP_NAMES.join("|")}`, "g");
  const move = (block: string) => block.replace(echo, (_, wholePath) => (wholePath ? to : nameOf(page)));
  return [sample.title, ...mainBlocks(sample)].map(move);
}

function without(items: string[], others: string[]): string[] {
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}

/** Whether a page differs from the site's "not found" page no more than two samples of that differ. */
export function looksMissing(page: Page, { samples: [first, second] }: MissingPage): boolean {
  if (!second) return false;
  const [expected, again] = [textAt(first, page), textAt(second, page)];
  const varying = without(expected, again);
  const steady = without(expected, varying);
  if (textLength(steady) <= textLength(varying)) return false;

  const text = [page.title, ...mainBlocks(page)];
  const newLinks = (other: Page) => without(other.links, first.links).filter((link) => !link.includes(nameOf(other)));
  return (
    without(steady, text).length === 0 &&
    without(text, steady).length <= varying.length &&
    newLinks(page).length <= newLinks(second).length
  );
}
