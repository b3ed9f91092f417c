import type { ReadingPlatform } from "../../platform/platform.ts";
import type { Market } from "../engine/index.ts";
import { historyFromEvidence } from "../insights/evidence.ts";
import type { History } from "../insights/history.ts";
import { openStoredHistory } from "../insights/stored-history.ts";
import type { VersionFile } from "./layout.ts";
import { readVersionFile, type ServedMarket } from "./served.ts";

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
