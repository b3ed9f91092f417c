import { counted, listed } from "../../../core/wording.ts";
import { narrowingPhrases } from "../../../markets/engine/narrowing-text.ts";
import { pathOf, shortUrl } from "../../../watches/service/reports/wording.ts";
import type { NewsKind, Run, Watch } from "../../../watches/service/schemas.ts";

/** One, and several. */
export const NEWS: Record<NewsKind, [string, string]> = {
  undercuts: ["new undercut", "new undercuts"],
  prices: ["price change", "price changes"],
  offers: ["new or withdrawn offer", "new or withdrawn offers"],
  availability: ["change in availability", "changes in availability"],
  shifts: ["shift in reviews", "shifts in reviews"],
  rivals: ["change of rivals", "changes of rivals"],
  values: ["change in a rival’s figures", "changes in rivals’ figures"],
  added: ["new page", "new pages"],
  removed: ["removed page", "removed pages"],
  moved: ["moved page", "moved pages"],
  changed: ["edited page", "edited pages"],
  siteWide: ["site-wide edit", "site-wide edits"],
  unexpected: ["new thing that you don’t say", "new things that you don’t say"],
  outage: ["site that cannot be read", "sites that cannot be read"],
};

export const INTERVALS: [string, string][] = [
  ["1h", "Every hour"],
  ["6h", "Every 6 hours"],
  ["12h", "Every 12 hours"],
  ["1d", "Every day"],
  ["1w", "Every week"],
  ["30d", "Every 30 days"],
];

export const newsOf = ({ counts }: Run): string[] =>
  (Object.keys(NEWS) as NewsKind[])
    .filter((kind) => counts[kind] > 0)
    .map((kind) => counted(counts[kind], ...NEWS[kind]));

export const pageName = ({ title, url }: { title?: string; url: string }): string => title || pathOf(url);

export function watching({ rivals, sites: known, follow, every, paused }: Watch): string {
  const nameOf = (url: string) => known.find((site) => site.url === url)?.name ?? shortUrl(url);
  const sites = rivals.length > 2 ? [counted(rivals.length, "site")] : rivals.map(nameOf);
  const narrowed = narrowingPhrases(follow?.narrowing).join(", ");
  const followed = follow ? [`your top ${follow.k} rivals in ${follow.market}${narrowed && ` (${narrowed})`}`] : [];
  const schedule = INTERVALS.find(([value]) => value === every)?.[1] ?? `Every ${every}`;
  return `${paused ? "On request" : schedule}, it checks ${listed([...sites, ...followed])}.`;
}

export function money(amount: number, currency = ""): string {
  const digits = { minimumFractionDigits: Number.isInteger(amount) ? 0 : 2, maximumFractionDigits: 6 };
  if (/^[A-Z]{3}$/.test(currency)) return amount.toLocaleString("en", { style: "currency", currency, ...digits });
  return `${amount.toLocaleString("en", digits)} ${currency}`.trim();
}
