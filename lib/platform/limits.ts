/** @limit The shortest time between a watch's runs or a source's fetches, in milliseconds. The scheduler looks once a minute. */
export const SHORTEST_INTERVAL_MS = 60_000;
/** @limit The longest time between them, in milliseconds. */
export const LONGEST_INTERVAL_MS = 366 * 24 * 3600_000;
