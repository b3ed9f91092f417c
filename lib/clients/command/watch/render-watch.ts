import { counted, whole } from "../../../core/wording.ts";
import { narrowingPhrases } from "../../../markets/engine/narrowing-text.ts";
import { sendingText } from "../../../watches/alerts/calendar.ts";
import { countsInWords } from "../../../watches/service/reports/news.ts";
import { availabilityInWords, priceText } from "../../../watches/service/reports/wording.ts";
import type { AlertDelivery, PriceSeries, Run, Watch } from "../../../watches/service/schemas.ts";
import { table } from "../terminal.ts";

/** In the reader's own time zone, to the minute. */
export const when = (time: string): string =>
  new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

/** What a run found, and what went wrong in it. */
export function outcomeOf({ state, error, activity, counts, siteStates, alerts }: Run): string {
  if (error) return `failed: ${error.message}`;
  if (state !== "done") return activity ?? state;
  const troubles = Object.entries(siteStates).filter(([name, sites]) => name !== "ok" && sites > 0);
  const lost = alerts.filter((alert) => alert.state === "failed").length;
  return [
    countsInWords(counts),
    ...troubles.map(([name, sites]) => `${counted(sites, "site")} ${name}`),
    ...(lost > 0 ? [`${counted(lost, "alert")} failed`] : []),
  ].join("; ");
}

export function renderDelivery({ label, state, attempts, reason, note, digestAt }: AlertDelivery): string {
  if (state === "delivered") return note ? `Alert accepted by ${label}. ${note}` : `Alert delivered to ${label}.`;
  if (attempts === 0 && digestAt)
    return `The news waits for the digest to ${label}, due at ${when(digestAt)} while the service runs.`;
  if (attempts === 0) return `Alert to ${label} is on its way.`;
  const next = state === "pending" ? " It will be tried again while the service runs." : "";
  return `Alert to ${label} failed after ${counted(attempts, "attempt")}: ${reason}${next}`;
}

function followed({ follow }: Watch): string | undefined {
  if (!follow) return undefined;
  const { market, items, k, by, crawl } = follow;
  return `the top ${k} (${[by, ...narrowingPhrases(follow.narrowing)].join(", ")}) of ${items?.join(", ") ?? "the portfolio"} in ${market}${crawl ? "" : ", without crawling"}`;
}

export function renderWatch(watch: Watch): string {
  const { lastRun, running, nextRunAt, ignore } = watch;
  const limits = `${watch.delayMs} ms between requests, up to ${counted(watch.maxPages, "page")} a site`;
  const rows: [string, string | string[] | null | undefined][] = [
    ["Watch", watch.name],
    ["Our site", watch.mine],
    ["Rivals", watch.rivals],
    ["Follows", followed(watch)],
    ["Runs", `every ${watch.every}, ${nextRunAt ? `next at ${when(nextRunAt)}` : "but is paused"}`],
    ["Crawls", limits + (watch.onlyBelow ? ", below each start address only" : "")],
    ["Includes", watch.include],
    ["Excludes", watch.exclude],
    ["Ignores", [...ignore.selectors, ...ignore.text]],
    ["Also tells", watch.alsoReport.join(", ") || undefined],
    ["Prices at", watch.priceSelectors],
    ["Browser", watch.browser],
    ["Alerts", watch.alerts.map(({ id, label }) => `${label} (id ${id})`)],
    ["Alerts on", watch.alerts.length > 0 ? watch.alertOn.join(", ") : undefined],
    ["Digest", watch.digest && sendingText(watch.digest, watch.sendAt)],
    ["Prices", watch.minPriceMove > 0 ? `alerts on moves of ${watch.minPriceMove}% or more` : undefined],
    ["Brief", watch.brief && sendingText(watch.brief, watch.sendAt)],
    ["Last brief", watch.lastBrief && [when(watch.lastBrief.at), ...watch.lastBrief.alerts.map(renderDelivery)]],
    ["Running", running && `run ${running.id}: ${outcomeOf(running)}`],
    ["Last run", lastRun && `${when(lastRun.startedAt)}: ${outcomeOf(lastRun)}`],
  ];
  const lines = rows.flatMap(([label, values]) =>
    [values ?? []].flat().map((value, at) => `${(at === 0 ? label : "").padEnd(11)}${value}`),
  );
  const notices = watch.alerts.flatMap(({ label, secret, warning }) => [
    ...(secret ? [`\nThe signing secret for ${label}, which is not shown again:\n${secret}`] : []),
    ...(warning ? [`\nAlerts cannot reach ${label} yet. ${warning}`] : []),
  ]);
  return [...lines, ...notices].join("\n");
}

export function renderWatches({ watches }: { watches: Watch[] }): string {
  if (watches.length === 0) return "No watches yet. Add one with: compset watch add NAME --mine URL --rival URL";
  const subjects = ({ rivals, follow }: Watch): string =>
    [...rivals.map((url) => new URL(url).host), ...(follow ? [`rivals in ${follow.market}`] : [])].join(", ");
  return table(watches, [
    { title: "Watch", cell: ({ name }) => name },
    { title: "Watching", cell: subjects, width: 40 },
    { title: "Every", cell: ({ every }) => every },
    {
      title: "Next run",
      cell: ({ running, nextRunAt }) => (running ? "running" : nextRunAt ? when(nextRunAt) : "paused"),
    },
    { title: "Last run", cell: ({ error, lastRun }) => error?.message ?? (lastRun && outcomeOf(lastRun)), width: 60 },
  ]);
}

export function renderRuns({ runs }: { runs: Run[] }): string {
  if (runs.length === 0) return "It has not run yet.";
  return table(runs, [
    { title: "Run", cell: ({ id }) => id, align: "right" },
    { title: "Started", cell: ({ startedAt }) => when(startedAt) },
    { title: "Pages", cell: ({ pages }) => whole(pages), align: "right" },
    { title: "Found", cell: outcomeOf },
  ]);
}

const POINTS_SHOWN = 6;

export function renderPrices({ prices }: { prices: PriceSeries[] }): string {
  if (prices.length === 0) return "No prices found.";
  const latest = ({ points }: PriceSeries) => points[points.length - 1];
  const priceOf = (series: PriceSeries) => {
    const { price } = latest(series);
    return price === undefined ? undefined : priceText(price, series);
  };
  const statusOf = (series: PriceSeries): string => {
    if (series.state === "withdrawn") return `no longer listed, last seen ${when(series.seenAt)}`;
    const stock = availabilityInWords(latest(series).availability ?? "");
    if (series.state === "unseen") return `${stock} as of ${when(series.seenAt)}`.trim();
    return [stock, series.markedPrice && `its markup says ${priceText(series.markedPrice)}`].filter(Boolean).join(", ");
  };
  const earlier = ({ points }: PriceSeries): string =>
    points
      .filter(({ price }, at) => at + 1 < points.length && price !== points[at + 1].price)
      .slice(-POINTS_SHOWN)
      .map(({ price }) => price ?? "none")
      .join(" → ");
  return table(prices, [
    { title: "Site", cell: ({ siteName }) => siteName, width: 30 },
    { title: "Offer", cell: ({ name, title }) => name ?? title, width: 36 },
    { title: "SKU", cell: ({ sku }) => sku, width: 20 },
    {
      title: "Price",
      cell: priceOf,
      align: "right",
    },
    { title: "Ours", cell: ({ ours }) => ours && priceText(ours.price), align: "right" },
    { title: "Status", cell: statusOf },
    { title: "Since", cell: (series) => when(latest(series).at) },
    { title: "Earlier", cell: earlier },
  ]);
}
