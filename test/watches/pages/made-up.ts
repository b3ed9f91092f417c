import { diffCrawls } from "../../../lib/watches/changes/diff.ts";
import { readPage } from "../../../lib/watches/crawler/read-page.ts";
import type { Crawl } from "../../../lib/watches/pages/crawl.ts";
import type { IgnoreRules } from "../../../lib/watches/pages/ignore.ts";
import type { Page } from "../../../lib/watches/pages/page.ts";

export const SHOP = "https://shop.test";

export function page(html: string, path = "/", ignore?: IgnoreRules): Page {
  return readPage({ url: new URL(path, SHOP).href, bytes: Buffer.from(html) }, ignore);
}

export function crawlOf(pages: Page[], rest: Partial<Crawl> = {}): Crawl {
  const url = `${new URL(pages[0]?.url ?? SHOP).origin}/`;
  return {
    url,
    state: "ok",
    reasons: [],
    complete: true,
    pages,
    gone: [],
    failed: [],
    redirects: [],
    unfetched: [],
    ...rest,
  };
}

export function site(html: Record<string, string>, rest: Partial<Crawl> = {}, origin = SHOP): Crawl {
  return crawlOf(
    Object.entries(html).map(([path, text]) => page(text, origin + path)),
    rest,
  );
}

/** The changes of each run after the first, without the lists that are empty. */
export function runs(first: Crawl, ...later: Crawl[]) {
  let { baseline } = diffCrawls(undefined, first);
  return later.map((crawl) => {
    const result = diffCrawls(baseline, crawl);
    baseline = result.baseline;
    return Object.fromEntries(
      Object.entries(result.changes).filter(([kind, list]) => kind !== "setAside" && list.length > 0),
    );
  });
}

export const linkedData = (data: unknown) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
