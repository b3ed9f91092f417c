const KIB = 1024;
const MIB = KIB * KIB;

export const CRAWLER_LIMITS = {
  /** @limit Redirects in a row, past which a page is not read. */
  redirects: 10,
  /** @limit Characters in a URL that is crawled. */
  addressLength: 2_000,
  /** @limit Bytes of one page, unpacked, past which it is not read. */
  pageBytes: 10 * MIB,
  /** Of a page on its way to or from the render function, gzipped and in base64. Lambda carries 6 MB. */
  renderedBytes: 4 * MIB,
  /** @limit Bytes that are read of a robots.txt; RFC 9309 asks for at least 500 KiB. */
  robotsBytes: 512 * KIB,
  /** @limit Bytes of one sitemap, unpacked, which is the most that the protocol allows. */
  sitemapBytes: 50 * MIB,
  /** @limit Sitemaps that are read of one site. */
  sitemaps: 200,
  /** @limit Sitemaps that are read when one path is watched, since a marketplace's run to gigabytes. */
  sitemapsForOnePath: 10,
  /** @limit Characters of distinct text and links on one site, which are held in memory. */
  crawlCharacters: 128 * MIB,
  /** @limit Pages of one site in one run. */
  pages: 50_000,
  /** @limit URLs that one crawl keeps track of. */
  addresses: 250_000,
  /** @limit URLs tried for each page allowed, beyond the first 100, since redirects and errors must run out too. */
  visitsPerPage: 5,
  /** @limit Pages that a report lists of those that are closed to Compset and were never watched. */
  closedPages: 100,
  /** @limit Links away from the start page. */
  depth: 10_000,
  /** @limit Minutes spent on one site. */
  minutes: 24 * 60,
  /** @limit Milliseconds that a watch can pause between requests. */
  delayMs: 60_000,
  /** @limit Paths that a watch includes, and that it excludes. */
  pathPatterns: 100,
  /** @limit Milliseconds that a site may ask Compset to wait, past which it is left until the next run. */
  waitMs: 5 * 60_000,
  /** How far answers of 429 can lengthen the pause between requests. */
  slowedMs: 10_000,
  /** Folders that are asked for a made-up address. */
  probedFolders: 20,
  attempts: 3,
  failuresInARow: 5,
} as const;
