import type { Crawl } from "../pages/crawl.ts";
import { countOf, titleParts } from "../pages/text.ts";
import type { Corpus } from "./corpus.ts";
import type { Vocabulary } from "./vocabulary.ts";

const TITLE_SHARE = 0.4;
/** A few titles may share a word because they share a subject. */
const MIN_TITLES = 4;
const COPYRIGHT_HOLDER = /(?:©|copyright)[\s\d©,–-]{0,20}([^.|·]{1,40})/i;

/**
 * The terms of a site's own name: from its host, what it calls itself, its copyright line and what its titles repeat.
 * "Glacier Tours" may well sell glacier tours, so a word that the site mostly writes in lower case stays a term.
 */
export function ownName(crawl: Crawl, corpus: Corpus, vocabulary: Vocabulary): Set<number> {
  const labels = new URL(crawl.url).hostname.split(".").slice(0, -1);
  const host = labels.join("").replaceAll("-", "");
  const titles = crawl.pages.map(({ title }) => title);
  const inTitles = countOf(titles.flatMap((title) => [...new Set(vocabulary.termsOf(title))]));
  const [home] = crawl.pages.toSorted((a, b) => a.url.length - b.url.length);
  const homeTitle = new Set(vocabulary.termsOf(home?.title ?? ""));
  const isRepeated = (part: string) =>
    crawl.pages.some((page) => page !== home && page.blocks.some((text) => text.includes(part)));
  const signatures = [...countOf(titles.flatMap((title) => [...new Set(titleParts(title))]))].filter(
    ([, count]) => count >= Math.max(2, TITLE_SHARE * titles.length),
  );
  const candidates = [
    ...signatures.flatMap(([part]) => vocabulary.termsOf(part)),
    ...vocabulary.termsOf(
      titleParts(home?.title ?? "")
        .filter(isRepeated)
        .join(" "),
    ),
    ...vocabulary.termsOf([...new Set(crawl.pages.map(({ siteName }) => siteName ?? ""))].join(" ")),
    ...vocabulary.termsOf(labels.join(" ")),
    ...vocabulary.termsOf(COPYRIGHT_HOLDER.exec(home?.blocks.slice(-20).join("|") ?? "")?.[1] ?? ""),
    ...[...inTitles].flatMap(([term, count]) => {
      const share = homeTitle.has(term) ? TITLE_SHARE / 4 : TITLE_SHARE;
      const isInHost = [...corpus.formsOf(term).keys()].some(
        (form) => form.length > 3 && host.includes(form.toLowerCase()),
      );
      return isInHost || count >= Math.max(MIN_TITLES, share * titles.length) ? [term] : [];
    }),
  ];
  const isCapitalised = (term: number) =>
    [...corpus.formsOf(term)].reduce((lead, [form, uses]) => lead + (form === form.toLowerCase() ? -uses : uses), 0) >=
    0;
  return new Set(candidates.filter(isCapitalised));
}
