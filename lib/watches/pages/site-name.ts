import { shorten } from "../../core/wording.ts";
import type { Page } from "./page.ts";
import { countOf, titleParts } from "./text.ts";

const LONGEST_NAME = 60;

/** The name that most pages declare, or share in titles such as "Rooms | Marine Palace", or repeat from the home page's. */
export function siteNameOf(pages: Page[]): string | undefined {
  const onMostPages = (least: number, namesOn: (page: Page) => string[]) => {
    const [commonest] = [...countOf(pages.flatMap(namesOn))].sort((a, b) => b[1] - a[1]);
    return commonest && commonest[1] >= least && commonest[1] > pages.length / 2 ? commonest[0] : undefined;
  };
  const home = pages.find(({ url }) => new URL(url).pathname === "/");
  const inHomeTitle = titleParts(home?.title ?? "").filter((part) => part.includes(" "));
  const name =
    onMostPages(1, ({ siteName }) => (siteName ? [siteName] : [])) ??
    onMostPages(2, ({ title }) => [...new Set(titleParts(title))]) ??
    onMostPages(3, ({ blocks }) => inHomeTitle.filter((part) => blocks.some((text) => text.includes(part))));
  return name && shorten(name, LONGEST_NAME);
}
