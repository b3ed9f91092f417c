const MIB = 2 ** 20;

export const RENDER_LIMITS = {
  /** @limit Seconds that a rendered page may take to settle, not counting pauses between its requests. */
  seconds: 45,
  /** @limit Seconds for one rendered page in all, with the pauses between its requests. */
  secondsWithPauses: 240,
  /** @limit Requests that one rendered page may make. */
  requests: 200,
  /** @limit Bytes of scripts, style sheets and data that one rendered page may load. */
  loadedBytes: 50 * MIB,
  /** @limit Megabytes of memory that a rendered page may use. */
  memoryMb: 1024,
  /** @limit Pixels from the top of a rendered page that its picture shows. */
  pictureHeight: 3_600,
  /** @limit Images that are fetched for one picture. */
  pictureImages: 12,
  /** Images are fetched for a picture for this long. */
  pictureMs: 15_000,
  pictureBytes: MIB,
  requestMs: 10_000,
  resourceBytes: 20 * MIB,
  postBytes: 256 * 1024,
  /** Of scripts, style sheets and images, kept for the crawl's next pages. */
  cacheBytes: 128 * MIB,
  /** @limit Screens that a rendered page is scrolled, to bring in what loads lazily. */
  screens: 100,
  /** @limit Tabs, switches and buttons that are clicked on one rendered page. */
  clicks: 30,
  /** Scrolling and clicking each end after this many looks at the page, which take about a tenth of a second. */
  polls: 110,
} as const;
