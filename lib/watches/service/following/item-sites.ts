import { withScheme } from "../../../core/urls.ts";
import type { Market } from "../../../markets/engine/index.ts";
import type { PlannedSite } from "../records.ts";
import { hostOf } from "../runs/run-state.ts";
import { siteAddressSchema } from "../settings.ts";

/** The sites of these items, each once, and the names of those items whose cell holds no web address. */
export function sitesOfItems(
  { items }: Market,
  wanted: { id: string; name: string; isMine: boolean }[],
): { sites: PlannedSite[]; without: string[] } {
  const sites = new Map<string, PlannedSite>();
  const without: string[] = [];
  for (const { isMine, ...item } of wanted) {
    const url = siteAddressSchema.safeParse(withScheme(items.url(items.rowOf(item.id) as number) ?? "")).data;
    if (url && !sites.has(url)) sites.set(url, { url, isMine, item, onlyBelow: false });
    if (!url && !isMine) without.push(item.name);
  }

  // The whole market decides whether a host is shared, so that a site's extent does not change with who is in the top.
  const itemsOnHost = new Map([...sites.values()].map((site) => [hostOf(site), 0]));
  for (let row = 0; row < items.count; row++) {
    const url = withScheme(items.url(row) ?? "");
    const host = URL.canParse(url) ? hostOf({ url }) : "";
    const count = itemsOnHost.get(host);
    if (count !== undefined) itemsOnHost.set(host, count + 1);
  }
  for (const site of sites.values()) site.onlyBelow = (itemsOnHost.get(hostOf(site)) ?? 0) > 1;
  return { sites: [...sites.values()], without };
}
