export const WATCH_LIMITS = {
  /** @limit Rivals named in one watch. */
  rivals: 50,
  /** @limit Rivals' sites in one run, with those of followed items, of which the highest in rank are crawled. */
  sites: 100,
  /** @limit Alert targets of one watch. */
  alertTargets: 10,
  /** @limit The size of a watch's settings, in bytes. */
  settingsBytes: 64_000,
  /** @limit Items whose rivals one watch follows. */
  followedItems: 500,
  /** @limit Rivals followed for each item. */
  followedRanks: 50,
  /** Lambda's guard against endless chains is off for crawls. A day's crawl takes about 300 steps. */
  crawlSteps: 500,
  /** @limit Runs that a watch keeps. */
  keptRuns: 500,
  /** @limit Days for which a run, or an offer that is no longer seen, is kept. */
  keptDays: 366,
  /** @limit Changes kept in the history of one offer. */
  pointsPerPrice: 500,
  /** @limit Rows of a watch's catalogue. */
  catalogueRows: 250_000,
  /** @limit Pairs of products that users have confirmed or rejected in one watch. */
  verdicts: 100_000,
  /** Well under a reply's limit, even if escaping doubles it. */
  reportPageBytes: 2_000_000,
  /** @limit One page's edits in a report, in bytes, past which only their start is given. */
  editBytes: 1_500_000,
} as const;

export const RETENTION_MS = WATCH_LIMITS.keptDays * 24 * 3600_000;
