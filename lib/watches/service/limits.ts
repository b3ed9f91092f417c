export const WATCH_LIMITS = {
  rivals: 50,
  /** Rivals' sites in one run, with those of followed items. */
  sites: 100,
  alertTargets: 10,
  settingsBytes: 64_000,
  followedItems: 500,
  followedRanks: 50,
  /** The scheduler looks once a minute. */
  shortestIntervalMs: 60_000,
  longestIntervalMs: 366 * 24 * 3600_000,
  /** Lambda's guard against endless chains is off for crawls. A day's crawl takes about 300 steps. */
  crawlSteps: 500,
  keptRuns: 500,
  keptDays: 366,
  pointsPerPrice: 500,
  /** Well under a reply's limit, even if escaping doubles it. */
  reportPageBytes: 2_000_000,
  /** One page's edits in a report. A page may hold more text than a reply can. */
  editBytes: 1_500_000,
} as const;

export const RETENTION_MS = WATCH_LIMITS.keptDays * 24 * 3600_000;
