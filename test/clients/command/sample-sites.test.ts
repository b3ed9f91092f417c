import { expect, onTestFinished, test } from "vitest";
import { serveSampleSites } from "../../../lib/clients/command/sample-sites.ts";
import { createGuardedFetcher } from "../../../lib/platform/network/guarded-fetcher.ts";
import { diffCrawls } from "../../../lib/watches/changes/diff.ts";
import { crawlToEnd, paths, settingsFor } from "../../watches/crawler/site.ts";

test("the sample rival shows one change of every kind", async () => {
  const sites = await serveSampleSites();
  const fetcher = createGuardedFetcher(sites);
  onTestFinished(() => fetcher.close().then(sites.close));
  const crawl = async (url, previous) =>
    (await crawlToEnd({ settings: settingsFor({ url }), fetcher, previous })).crawl;

  expect((await crawl(sites.ours)).pages).toHaveLength(5);
  const before = await crawl(sites.rival);
  sites.showRival("after");
  const { changes } = diffCrawls(before, await crawl(sites.rival, before));

  expect(paths(changes.added)).toEqual(["/dog-friendly-stays"]);
  expect(paths(changes.removed)).toEqual(["/winter-escape"]);
  expect(paths(changes.changed)).toEqual(["/offers", "/restaurant", "/rooms"]);
  expect(changes.siteWide).toMatchObject([{ added: [expect.stringContaining("24 hours")], pages: 8 }]);
  expect(changes.prices).toMatchObject([{ sku: "classic-double", from: 195, to: 169, currency: "GBP" }]);
  expect(changes.availability).toMatchObject([{ sku: "balcony-suite", to: "SoldOut" }]);
});

test("the sample sites come back on the ports that they had, and refuse ports that are taken", async () => {
  const first = await serveSampleSites();
  const ports = { ours: Number(new URL(first.ours).port), rival: Number(new URL(first.rival).port) };
  await expect(serveSampleSites({ ports: { rival: ports.rival } })).rejects.toMatchObject({ code: "EADDRINUSE" });
  await first.close();
  const second = await serveSampleSites({ ports });
  await second.close();
  expect(second.allowHosts).toEqual(first.allowHosts);
});
