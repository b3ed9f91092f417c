import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Client } from "../../../lib/clients/api-client/client.ts";
import { sendCatalogue } from "../../../lib/clients/api-client/matrix.ts";
import { statusOf } from "../../../lib/clients/api-client/service-error.ts";
import { addReviews, uploadMarket } from "../../../lib/clients/api-client/upload.ts";
import { runWatch } from "../../../lib/clients/api-client/watch-runs.ts";
import type { SampleSites } from "../../../lib/clients/command/sample-sites.ts";
import { inPackage } from "../../../lib/platform/package-root.ts";

/** What the users share. The market `inns` is the large one, with the items a0, a1 and so on. */
export interface Scene {
  client: Client;
  items: number;
  /** Holds the large market's files. */
  folder: string;
  sites: SampleSites;
  /** Those of the large market that have answered. */
  versions: Set<string>;
}

/** One round of what a kind of user does. */
export type User = (scene: Scene, round: number) => Promise<unknown>;

export const SAMPLE = inPackage("examples", "sample", "market.yaml");
const market = "inns";

export const quickQuestion: User = async ({ client, items, versions }, round) => {
  const [item, rival] = [7 * round, 7 * round + 1].map((row) => `a${row % items}`);
  const { version } = await (round % 10 === 0
    ? client.call("GET /v1/markets/{market}/versus", { market, query: { item, rival } })
    : client.call("GET /v1/markets/{market}/competitors", { market, query: { item } }));
  versions.add(version);
};

const browse: User = async ({ client, items }, round) => {
  const item = `a${round % items}`;
  await client.call("GET /v1/me", {});
  await client.call("GET /v1/openapi.json", {});
  await client.call("GET /v1/markets", {});
  // Without the protocol's own headers, these are refused.
  for (const method of ["GET", "POST"]) {
    await client.request(method, "/v1/mcp").catch((error) => {
      if (![405, 406, 415].includes(statusOf(error) ?? 0)) throw error;
    });
  }
  await client.call("GET /v1/markets/{market}/definition", { market });
  await client.call("GET /v1/markets/{market}/settings", { market });
  await client.call("GET /v1/markets/{market}/features", { market });
  await client.call("GET /v1/markets/{market}/segments", { market });
  await client.call("GET /v1/markets/{market}/items", { market, query: { q: item } });
  await client.call("GET /v1/markets/{market}/item", { market, query: { name: item } });
  await client.call("POST /v1/markets/{market}/competitors", { market, body: { item, values: { price: 70 } } });
};

const analyse: User = async ({ client, items }, round) => {
  const own = Array.from({ length: Math.min(items, 200) }, (_, row) => `a${(round + row) % items}`);
  const query = { item: own.slice(0, 1) };
  await client.call("GET /v1/markets/{market}/portfolio", { market, query: { item: own, limit: 200 } });
  await client.call("GET /v1/markets/{market}/improvements", { market, query: { item: own[0] } });
  await client.call("GET /v1/markets/{market}/opinions", { market, query });
  await client.call("GET /v1/markets/{market}/sentences", { market, query });
  await client.call("GET /v1/markets/{market}/brief", { market, query });
  await client.call("GET /v1/markets/{market}/similar-sentences", { market, query: { ...query, like: "rude" } });
  await client.call("GET /v1/markets/{market}/trend", { market: "sample" });
  await client.call("GET /v1/markets/{market}/groups", { market: "sample" });
};

const upload: User = async ({ client, folder }, round) => {
  const added = join(folder, "added.csv");
  await writeFile(added, `id,inn,text\nnew-${round},a0,The staff were lovely on visit ${round}.\n`);
  for (const build of [
    () => uploadMarket(client, join(folder, "market.yaml")),
    () => addReviews(client, market, [added]),
  ]) {
    const { error } = await build();
    if (error) throw new Error(error.message);
  }
};

const exportOf =
  (name: string, k: number): User =>
  async ({ client }) => {
    const job = await client.call("POST /v1/markets/{market}/exports", { market: name, body: { k } });
    for (const { url } of (await client.finish(job)).files ?? []) await (await client.transfer(url)).arrayBuffer();
  };

async function draft(client: Client): Promise<void> {
  const body = await readFile(inPackage("examples", "sample", "hotels.csv"));
  const { id, files } = await client.call("POST /v1/drafts", {
    body: { files: [{ name: "hotels.csv", size: body.length }] },
  });
  const link = await client.call("POST /v1/upload-links", { body: { key: files[0].key, size: body.length } });
  await client.transfer(link.url, (url) => fetch(url, { method: "PUT", body }));
  await client.finish(await client.call("POST /v1/drafts/{draft}", { draft: id, body: { files: ["hotels.csv"] } }));
}

const forStatus = (status: number) => (error: unknown) => {
  if (statusOf(error) !== status) throw error;
};

/** The address serves a web page, so the fetch adds nothing. */
async function trySource({ client, sites }: Scene, market: string): Promise<void> {
  const { id: source } = await client.call("POST /v1/markets/{market}/sources", { market, body: { url: sites.ours } });
  await client.call("POST /v1/markets/{market}/sources/{source}/fetches", { market, source });
  await client.call("GET /v1/markets/{market}/sources", { market });
  await client.call("DELETE /v1/markets/{market}/sources/{source}", { market, source });
}

async function comparePrices(client: Client, watch: string): Promise<void> {
  const catalogue = new Blob(["Name,Price\nDouble room,£150\n"]);
  await client.finish(await sendCatalogue(client, watch, catalogue, { file: "ours.csv" }));
  const [{ id: ours }] = (await client.call("GET /v1/watches/{watch}/matrix", { watch })).rows;
  const [{ id: theirs, url = "" }] = (await client.call("GET /v1/watches/{watch}/only-theirs", { watch })).products;
  await client.call("GET /v1/watches/{watch}/offers/{offer}", { watch, offer: theirs });
  await client.call("GET /v1/watches/{watch}/matches", { watch });
  await client.call("PUT /v1/watches/{watch}/matches", { watch, body: { ours, theirs, same: true } });
  await client.call("DELETE /v1/watches/{watch}/catalogue", { watch });
  await client.call("GET /v1/watches/{watch}/amounts", { watch });
  // Its prices are in a list, so there is none to pick.
  await client.call("POST /v1/watches/{watch}/picks", { watch, body: { url, amount: 1 } }).catch(forStatus(404));
}

/** A market of one's own, from its draft to its deletion. */
const tryOut: User = async (scene, round) => {
  const { client } = scene;
  const own = { market: `trial-${round}` };
  const item = "harbour-view";
  await draft(client);
  for (const _ of [1, 2]) await uploadMarket(client, SAMPLE, own);
  await client.call("POST /v1/markets/{market}/restore", { ...own, body: {} });
  await client.call("PUT /v1/markets/{market}/not-rivals", { ...own, query: { rival: item } });
  await client.call("GET /v1/markets/{market}/not-rivals", own);
  await client.call("DELETE /v1/markets/{market}/not-rivals", { ...own, query: { rival: item } });
  await client.finish(await client.call("POST /v1/markets/{market}/drafts", own));
  await client.finish(await client.call("POST /v1/markets/{market}/rival-of", { ...own, body: { item } }));
  await client.finish(await client.call("POST /v1/markets/{market}/briefs", { ...own, body: { item: [item] } }));
  const unwanted = await client.call("POST /v1/markets/{market}/exports", { market, body: { k: 100 } });
  await client.call("POST /v1/jobs/{job}/cancel", { job: unwanted.id });
  await client.call("GET /v1/jobs", {});
  const [{ id: theme }] = (await client.call("GET /v1/markets/{market}/themes", own)).themes;
  await client.call("PATCH /v1/markets/{market}/themes", { ...own, query: { theme }, body: { hidden: true } });
  await trySource(scene, own.market);
  await client.call("DELETE /v1/markets/{market}", own);
};

const watchSites: User = async ({ client, sites }, round) => {
  const watch = `watch-${round}`;
  const { ours, rival } = sites;
  const alerts = [{ type: "discord" as const, url: ours }];
  await client.call("POST /v1/watches", {
    body: { name: watch, mine: ours, rivals: [rival], delayMs: 0, paused: true, alerts },
  });
  for (const state of ["before", "after"] as const) {
    sites.showRival(state);
    await runWatch(client, watch);
  }
  await client.call("PATCH /v1/watches/{watch}", { watch, body: { digest: "daily" } });
  await client.call("PATCH /v1/watches/{watch}/known", { watch, body: { add: { terms: ["spa"] } } });
  await client.call("POST /v1/watches/{watch}/test-alert", { watch });
  await client.call("GET /v1/watches", {});
  // The sample sites need no browser, and so have no pictures.
  await client
    .call("GET /v1/watches/{watch}/pictures/{picture}", { watch, picture: `1-${"0".repeat(20)}` })
    .catch(forStatus(404));
  await comparePrices(client, watch);
  for (const part of ["", "/runs", "/prices", "/pages", "/known"] as const)
    await client.call(`GET /v1/watches/{watch}${part}`, { watch });
  await client.finish(await client.call("POST /v1/watches/{watch}/comparisons", { watch, body: { ours } }));
  await client.finish(await client.call("POST /v1/comparisons", { body: { ours, theirs: rival, delayMs: 0 } }));
  await client.call("DELETE /v1/watches/{watch}", { watch });
};

/** Those who work beside the quick questions: how many there are of each kind, and their pause between rounds. */
export const OTHERS: { name: string; user: User; count?: number; pauseMs?: number }[] = [
  { name: "browsing", user: browse, pauseMs: 200 },
  { name: "slow questions", user: analyse, count: 2 },
  { name: "upload, then added reviews", user: upload },
  { name: "large export", user: exportOf(market, 100), count: 2 },
  { name: "small export", user: exportOf("sample", 10), pauseMs: 500 },
  { name: "a market from draft to deletion", user: tryOut },
  { name: "a watch from start to deletion", user: watchSites },
];
