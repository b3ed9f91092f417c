import { HEADING, MAIN, type Page } from "../pages/page.ts";
import { comparable, countOf, groupBy } from "../pages/text.ts";
import { align } from "./alignment.ts";
import { isFigure } from "./figures.ts";
import { type PageVersions, plainAddress } from "./page-outcomes.ts";

const PAGE_WORD = "(?:page|paged|pg|seite|pagina)";
const PAGING = new RegExp(
  String.raw`[/_-]${PAGE_WORD}[/_-]?\d+(?:\.\w+)?(?=$|\?)|[?&](?:\w*[_-])?(?:${PAGE_WORD}|offset|start|skip)=\d+`,
  "gi",
);

/** The address that all pages of a listing share, where it says that it is paged. */
export const withoutPaging = (url: string): string =>
  plainAddress(url)
    .replace(PAGING, "")
    .replace(/^([^?&]*)&/, "$1?")
    .replace(/\.html?$/, "");

/** Pages that may be parts of one list: by their addresses, or by a number in those and the same heading. */
export function listingsOf(pages: PageVersions[]): PageVersions[][] {
  const urlOf = ({ former, page = former }: PageVersions) => (page as Page).url;
  const numbered = ({ former, page = former }: PageVersions) => {
    const { url, blocks, roles, title } = page as Page;
    const heading = blocks[roles.findIndex((role) => role & HEADING && role & MAIN)] ?? title;
    return `${withoutPaging(url).replace(/\?.*|[/_-]?p?\d{1,3}$/, "")} ${heading || url}`;
  };
  const paged = [...groupBy(pages, (versions) => withoutPaging(urlOf(versions))).values()];
  const single = paged.filter((group) => group.length === 1).flat();
  return [...paged.filter((group) => group.length > 1), ...groupBy(single, numbered).values()];
}

/**
 * Reads a listing's pages as one. If entries have passed from page to page, gives for each version of each page the
 * blocks that only did that, and those that all of the pages have.
 */
export function shiftedBlocks(listing: PageVersions[]): Map<Page, Set<number>> {
  const shifted = new Map<Page, Set<number>>();
  if (listing.filter(({ former, page }) => former?.fingerprint !== page?.fingerprint).length < 2) return shifted;
  const [olds, news] = (["former", "page"] as const).map((side) =>
    listing.flatMap(
      ({ [side]: page }, part) => page?.blocks.map((text, at) => ({ page, part, at, key: comparable(text) })) ?? [],
    ),
  );
  const versions = listing.flatMap(({ former, page }) => [former ?? [], page ?? []].flat());
  const pagesWith = countOf(versions.flatMap(({ blocks }) => [...new Set(blocks.map(comparable))]));
  const isFrame = ({ key }: { key: string }) => pagesWith.get(key) === versions.length;
  const [before, after] = [olds, news].map((blocks) => blocks.filter((block) => !isFrame(block)));
  const { partners } = align(
    before.map(({ key }) => key),
    after.map(({ key }) => key),
  );
  const passed = before.flatMap((block, at) => {
    const partner = after[partners[at]];
    return partner && partner.part !== block.part ? [block, partner] : [];
  });
  const isEntry = ({ page, part, at, key }: (typeof passed)[number]) =>
    listing[part].former && listing[part].page && pagesWith.get(key) === 2 && !isFigure(page.blocks[at]);
  if (!passed.some(isEntry)) return shifted;

  // A page that came or went is part of the shift only if entries passed to it or from it.
  const involved = new Set(passed.map(({ part }) => part));
  for (const { page, at, part } of passed.concat(olds.filter(isFrame), news.filter(isFrame))) {
    if (involved.has(part)) shifted.set(page, (shifted.get(page) ?? new Set<number>()).add(at));
  }
  return shifted;
}
