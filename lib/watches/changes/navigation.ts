import { HEADING, LINK, MAIN, type Page } from "../pages/page.ts";
import { countOf, titleParts, wordsOf } from "../pages/text.ts";
import type { Edit, EditedPage } from "./edits.ts";
import { touchesTrade } from "./figures.ts";
import { addressesOf } from "./page-outcomes.ts";

/** Beside a page's name, a link may say "Next post", or give a date. */
const SPARE_WORDS = 3;
/** Links that name no page: "Previous" and "Next". */
const BARE_LINKS = 2;

const without = <Item>(items: Iterable<Item>, others: Set<Item>): Item[] =>
  [...items].filter((item) => !others.has(item));

/** By address: the parts of a page's title, and its first heading, that no other page has. */
function namesByAddress(pages: Page[]): Map<string, string[]> {
  const named = new Map(
    pages.map((page) => {
      const heading = page.blocks.find((_, at) => (page.roles[at] & (MAIN | HEADING)) === (MAIN | HEADING));
      return [page.url, { page, names: [...new Set([...titleParts(page.title), heading ?? []].flat())] }];
    }),
  );
  const counts = countOf([...named.values()].flatMap(({ names }) => names));
  return new Map(
    [...named.values()].flatMap(({ page, names }) =>
      addressesOf(page).map((url) => [url, names.filter((name) => counts.get(name) === 1)] as const),
    ),
  );
}

/** A long name may be cut short. */
function hasName(text: string, name: string): boolean {
  const start = /^(.{12,}?) ?(?:…|\.\.\.)$/.exec(text)?.[1];
  return text.includes(name) || (start !== undefined && name.startsWith(start));
}

/** The pages that an edit begins and ceases to name, if it says next to nothing else. */
function pointing({ before, after, role }: Edit, names: [url: string, name: string][], isRepeated: boolean) {
  const [gains, losses] = [
    [after, before],
    [before, after],
  ].map(([text, other]) => names.filter(([, name]) => hasName(text, name) && !hasName(other, name)));
  const [olds, news] = [wordsOf(before), wordsOf(after)];
  const [dropped, fresh] = [without(olds, news), without(news, olds)];
  const rest = without([...dropped, ...fresh], wordsOf([...gains, ...losses].map(([, name]) => name).join(" ")));
  const isLink = (role & LINK) > 0;
  if (gains.length + losses.length === 0) {
    const isBare = isLink && rest.length <= SPARE_WORDS && (dropped.length === 0 || fresh.length === 0);
    return isBare ? { gains: [], losses: [], isAddition: fresh.length > 0 } : undefined;
  }
  // On one page alone, a dated entry is that page's own list of news.
  if (!isRepeated && rest.some((word) => /\d/.test(word))) return undefined;
  const spare = role & MAIN && !isLink ? 1 : SPARE_WORDS * (before && after ? 2 : 1);
  if (rest.length > spare) return undefined;
  return { gains: gains.map(([url]) => url), losses: losses.map(([url]) => url), isAddition: losses.length === 0 };
}

/**
 * The edits that only point to a page that came or went: "Previous" and "Next" links, lists of recent posts and
 * menu entries. The page itself is the news.
 */
export function navigationEdits(edited: EditedPage[], cameOrWent: Page[], allPages: Page[]): Edit[] {
  if (cameOrWent.length === 0) return [];
  const reported = new Set(cameOrWent.flatMap(addressesOf));
  const isReported = (url: string) => reported.has(url);
  const namesAt = namesByAddress(allPages);
  const textOf = ({ before, after }: Edit) => `${before}\n${after}`;
  const repeats = countOf(edited.flatMap(({ edits }) => edits.map(textOf)));

  return edited.flatMap(({ former, page, edits }) => {
    if (edits.length === 0) return [];
    const [gained, lost] = [without(page.links, new Set(former.links)), without(former.links, new Set(page.links))];
    if (!gained.some(isReported) && !lost.some(isReported)) return [];
    const names = [...former.links, ...gained].flatMap(
      (url) => namesAt.get(url)?.map((name): [string, string] => [url, name]) ?? [],
    );
    const pointers = edits.flatMap((edit) => {
      const found = touchesTrade(edit) ? undefined : pointing(edit, names, (repeats.get(textOf(edit)) ?? 0) > 1);
      return found ? [{ edit, ...found, urls: [...found.gains, ...found.losses] }] : [];
    });

    const direct = pointers.filter(({ urls }) => urls.some(isReported));
    const found = [...direct];
    for (const isAddition of [true, false]) {
      const others = pointers.filter((pointer) => pointer.isAddition === isAddition && !pointer.urls.some(isReported));
      // In a list of fixed length, each entry that comes pushes one out, and each that goes lets one in.
      const room = direct.filter(({ gains, losses }) => (isAddition ? losses : gains).some(isReported)).length;
      const [displaced, bare] = [
        others.filter(({ urls }) => urls.length > 0),
        others.filter(({ urls }) => urls.length === 0),
      ];
      if (displaced.length <= room) found.push(...displaced);
      const changed = isAddition ? gained : lost;
      if (bare.length <= BARE_LINKS && changed.length > 0 && changed.every(isReported)) found.push(...bare);
    }
    return found.map(({ edit }) => edit);
  });
}
