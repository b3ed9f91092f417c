import { CorruptDataError } from "../../../core/errors.ts";
import type { BlobStore, Platform } from "../../../platform/platform.ts";
import type { Verdict } from "../../matching/assignment.ts";
import { linkShops } from "../../matching/links.ts";
import type { OfferKey } from "../../pages/page.ts";
import { freshFolder, readOrStartAfresh } from "../files.ts";
import { WATCH_LIMITS } from "../limits.ts";
import { keyOf } from "../offers/price-history.ts";
import type { Baseline } from "../records.ts";
import type { SiteReport } from "../reports/report.ts";
import type { RunningWatch } from "../runs/run-state.ts";
import { catalogueKey } from "./catalogue.ts";
import { MATCHES_FILE, obstacleOf, ourPriceOf, type Pair, pairShops, priceIndex, ratioOf } from "./pairing.ts";
import { readOurShop, readShop, type Shop } from "./shops.ts";
import { readVerdicts } from "./verdicts.ts";

interface OurSide {
  ours: Shop;
  verdicts: Verdict[];
  comparedAt: string;
}

/** For a pair that was never compared: whether this run found the offer, or saw it come down past our price. */
function hasJustCrossed({ ours, theirs: { points } }: Pair, crawledAt: number): boolean {
  const before = points.at(-2)?.price ?? Number.POSITIVE_INFINITY;
  return Date.parse(points[points.length - 1].at) >= crawledAt && before >= (ours.price as number);
}

/** A price that is only read otherwise, after a pick or an upgrade, corrects its last point and adds none. */
const hasMoved = ({ ours, theirs }: Pair, since = ""): boolean =>
  [ours, theirs].some(({ points }) => points[points.length - 1].at > since);

/**
 * A run's matching of one rival. It stores the matches under `key`, and gives the rival's report with our prices beside
 * theirs, and with the products on which the rival has just become the cheaper.
 */
async function matchRival(
  data: BlobStore,
  report: SiteReport,
  { baseline, ours, verdicts, comparedAt, key }: OurSide & { baseline: Baseline; key: string },
): Promise<SiteReport> {
  const theirs = await readShop(data, baseline);
  const before = await readOrStartAfresh(data, [MATCHES_FILE, baseline.matches], []);
  const linked = linkShops([ours.products, theirs.products], { before });
  const { sure } = pairShops(ours, theirs, linked, verdicts);

  const wasCheaper: Record<string, boolean> = {};
  const undercuts: Pair[] = [];
  for (const pair of sure) {
    const [obstacle, was] = [obstacleOf(pair), before?.wasCheaper[pair.theirs.id]];
    // A price that is out of sight has not moved, so its return is no news.
    const isHidden = obstacle === "unseen" || obstacle === "noPrice" || pair.ours.state === "unseen";
    const isCheaper = isHidden ? was : (ratioOf(pair) ?? 1) < 1;
    if (isCheaper === undefined) continue;
    wasCheaper[pair.theirs.id] = isCheaper;
    if (!isCheaper || was) continue;
    const isNews =
      was === undefined
        ? !report.first && hasJustCrossed(pair, baseline.crawledAt)
        : hasMoved(pair, before?.comparedAt);
    if (isNews) undercuts.push(pair);
  }

  const index = before?.index ?? [];
  const [point, last] = [priceIndex(sure, new Date(baseline.crawledAt).toISOString()), index.at(-1)];
  if (point && (point.index !== last?.index || point.products !== last.products)) index.push(point);
  await MATCHES_FILE.write(data, key, {
    ...linked,
    wasCheaper,
    comparedAt,
    index: index.slice(-WATCH_LIMITS.pointsPerPrice),
  });

  const pairs = new Map(sure.map((pair) => [pair.theirs, pair]));
  const byKey = new Map(theirs.offers.map((offer) => [keyOf(offer), theirs.byId.get(offer.id)]));
  const withOurs = <Entry extends OfferKey>(entry: Entry) => {
    const product = byKey.get(keyOf(entry));
    const pair = product && pairs.get(product);
    return { ...entry, ours: pair && ourPriceOf(pair) };
  };
  return {
    ...report,
    prices: report.prices.map(withOurs),
    newOffers: report.newOffers.map(withOurs),
    undercuts: undercuts
      .sort((a, b) => (ratioOf(a) as number) - (ratioOf(b) as number))
      .map((pair) => {
        const { url, sku, name, price, currency, period } = pair.theirs;
        return { url, sku, name, price, currency, period, ours: ourPriceOf(pair) };
      }),
  };
}

/** Matches one rival after another in a run. `matches` is the key of the file that it wrote, if there was anything to match. */
export function rivalMatcher(platform: Platform, watch: RunningWatch, baselines: Baseline[]) {
  const { data, records, random, clock } = platform;
  const readOurSide = async (): Promise<OurSide> => ({
    comparedAt: new Date(clock.now()).toISOString(),
    ours: await readOurShop(data, baselines, await records.get(catalogueKey(watch))),
    verdicts: await readVerdicts(platform, watch),
  });
  let ourSide: OurSide | undefined;
  return async (report: SiteReport, baseline: Baseline): Promise<{ report: SiteReport; matches?: string }> => {
    if (!baseline.prices) return { report };
    try {
      ourSide ??= await readOurSide();
      if (ourSide.ours.products.length === 0) return { report };
      // Not in the report's folder, which is kept for as long as the report is.
      const key = `${freshFolder(random, watch, watch.run.id)}matches`;
      return { report: await matchRival(data, report, { ...ourSide, baseline, key }), matches: key };
    } catch (error) {
      if (!(error instanceof CorruptDataError)) throw error;
      const reasons = [...report.reasons, `Its prices were not compared with ours. ${error.message}`];
      return { report: { ...report, reasons } };
    }
  };
}
