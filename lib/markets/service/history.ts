import type { ReadingPlatform } from "../../platform/platform.ts";
import type { Market } from "../engine/index.ts";
import { historyFromEvidence } from "../insights/evidence.ts";
import type { History } from "../insights/history.ts";
import { openStoredHistory } from "../insights/stored-history.ts";
import type { Source } from "../insights/subject.ts";
import type { VersionFile } from "./layout.ts";
import { exclusions } from "./not-rivals.ts";
import { openServed, readVersionFile, type ServedMarket } from "./served.ts";
import { readThemeEdits } from "./themes.ts";

/** A history stays in memory for as long as its index does. */
const opened = new WeakMap<Market, History>();

export async function openHistory(
  platform: ReadingPlatform,
  { name, manifest, market }: ServedMarket,
): Promise<History> {
  const read = (file: VersionFile) => readVersionFile(platform, name, manifest.version, file);
  const history =
    opened.get(market) ??
    (manifest.hasHistory
      ? await openStoredHistory(market.items, read)
      : historyFromEvidence(market, manifest.evidenceShards ?? 0, read));
  opened.set(market, history);
  return history;
}

/** All that questions about the served version's reviews are answered from. */
export async function openSource(platform: ReadingPlatform, name: string): Promise<Source & { version: string }> {
  const [served, excludeFor, themeEdits] = await Promise.all([
    openServed(platform, name),
    exclusions(platform, name, {}),
    readThemeEdits(platform, name),
  ]);
  return {
    version: served.manifest.version,
    market: served.market,
    history: await openHistory(platform, served),
    themeEdits,
    excludeFor,
  };
}
