const KIB = 1024;
const MIB = KIB * KIB;

export const CRAWLER_LIMITS = {
  redirects: 10,
  addressLength: 2_000,
  /** All sizes are after decompression. */
  pageBytes: 10 * MIB,
  /** Of a page on its way to or from the render function, gzipped and in base64. Lambda carries 6 MB. */
  renderedBytes: 4 * MIB,
  /** RFC 9309 asks for at least 500 KiB. */
  robotsBytes: 512 * KIB,
  /** The most that the sitemap protocol allows. */
  sitemapBytes: 50 * MIB,
  sitemaps: 200,
  /** When only one path is watched. A marketplace's sitemaps run to gigabytes, and hardly concern one listing. */
  sitemapsForOnePath: 10,
  /** Distinct text and links of one site, which a function must hold in memory beside the baseline's. */
  crawlCharacters: 128 * MIB,
  pages: 50_000,
  /** Addresses that one crawl keeps track of. */
  addresses: 250_000,
  /** Redirects, errors and repeats are not pages, but must run out too. */
  visitsPerPage: 5,
  depth: 10_000,
  minutes: 24 * 60,
  delayMs: 60_000,
  pathPatterns: 100,
  /** The longest wait that a site may ask for. Past it the crawl ends, and the next run tries again. */
  waitMs: 5 * 60_000,
  /** How far answers of 429 can lengthen the pause between requests. */
  slowedMs: 10_000,
  /** Folders that are asked for a made-up address. */
  probedFolders: 20,
  attempts: 3,
  failuresInARow: 5,
} as const;
