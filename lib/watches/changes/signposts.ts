import { HEADING, LINK, MAIN, type Page } from "../pages/page.ts";
import { countOf, titleParts, wordsOf } from "../pages/text.ts";
import type { Edit } from "./edits.ts";
import { touchesTrade } from "./figures.ts";
import { addressesOf } from "./page-outcomes.ts";
import type { EditedPage } from "./site-wide.ts";

/** Beside a page's name, a link may say "Next post", or give a date. */
const SPARE_WORDS = 3;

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

/**
 * Leaves out the edits that only point to a page that came or went: "Previous" and "Next" links, lists of recent
 * posts, menu entries. The page itself is the news.
 */
export function withoutSignposts(edited: EditedPage[], cameOrWent: Page[], allPages: Page[]): EditedPage[] {
  if (cameOrWent.length === 0) return edited;
  const reported = new Set(cameOrWent.flatMap(addressesOf));
  const names = namesByAddress(allPages);
  const textOf = ({ before, after }: Edit) => `${before}\n${after}`;
  const repeats = countOf(edited.flatMap(({ edits }) => edits.map(textOf)));

  return edited.map((entry) => {
    const { former, page, edits } = entry;
    const gained = without(page.links, new Set(former.links));
    const relinked = new Set([...gained, ...without(former.links, new Set(page.links))]);
    if (![...relinked].some((link) => reported.has(link))) return entry;
    const linked = [...new Set([...former.links, ...page.links])].filter((link) => names.has(link));

    const isSignpost = (edit: Edit): boolean => {
      const { before, after, role } = edit;
      if (touchesTrade(edit)) return false;
      const [olds, news] = [wordsOf(before), wordsOf(after)];
      const [dropped, fresh] = [without(olds, news), without(news, olds)];
      const mentioned = linked.flatMap((link) =>
        (names.get(link) ?? []).filter((name) => relinked.has(link) || before.includes(name) !== after.includes(name)),
      );
      const rest = without([...dropped, ...fresh], wordsOf(mentioned.join(" ")));
      if (rest.length === dropped.length + fresh.length) {
        // A link that names no page, such as "Next", was added or taken away.
        const isOneWay = dropped.length === 0 || fresh.length === 0;
        return (
          (role & LINK) > 0 && isOneWay && rest.length <= SPARE_WORDS && gained.every((link) => reported.has(link))
        );
      }
      const isSidebar = (repeats.get(textOf(edit)) ?? 0) > 1;
      if (!isSidebar && rest.some((word) => /\d/.test(word))) return false;
      const spare = (role & (MAIN | LINK)) === MAIN ? 1 : SPARE_WORDS * (before && after ? 2 : 1);
      return rest.length <= spare;
    };
    return { ...entry, edits: edits.filter((edit) => !isSignpost(edit)) };
  });
}
