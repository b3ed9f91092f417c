import { shorten } from "../../core/wording.ts";
import type { Page } from "./page.ts";
import { countOf, titleParts } from "./text.ts";

const LONGEST_NAME = 60;

/** The name that most of a site's pages declare, or share in their titles, as in "Rooms | Marine Palace". */
export function siteNameOf(pages: Page[]): string | undefined {
  const mostCommon = (names: string[], least: number) =>
    [...countOf(names)].sort((a, b) => b[1] - a[1]).find(([, count]) => count > Math.max(least, pages.length / 2))?.[0];
  const name =
    mostCommon(
      pages.flatMap(({ siteName }) => siteName ?? []),
      0,
    ) ??
    mostCommon(
      pages.flatMap(({ title }) => [...new Set(titleParts(title))]),
      1,
    );
  return name && shorten(name, LONGEST_NAME);
}
