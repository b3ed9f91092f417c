import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { zipSync } from "fflate";
import { sendCatalogue } from "../lib/clients/api-client/matrix.ts";
import { uploadMarket } from "../lib/clients/api-client/upload.ts";
import { runWatch } from "../lib/clients/api-client/watch-runs.ts";
import { folderLayout, writePrivateJson } from "../lib/hosts/embedded/data-folder.ts";
import { inPackage } from "../lib/platform/package-root.ts";
import manifest from "../package.json" with { type: "json" };
import { comparable, FIXTURES, OURS, servePotteries, THEIRS } from "../test/stored/frozen.ts";
import { reviewedMarket } from "../test/support/markets.ts";
import { startTestService, temporaryFolder } from "../test/support/service.ts";

// Freezes a data folder of made-up data, with its answers, under this release's number.

const QUESTIONS = [
  "/v1/markets/inns",
  "/v1/markets/inns/features",
  "/v1/markets/inns/segments",
  "/v1/markets/inns/item?item=a0",
  "/v1/markets/inns/not-rivals",
  "/v1/markets/inns/competitors?item=a0",
  "/v1/markets/inns/competitors?item=a1&by=head-to-head",
  "/v1/markets/inns/versus?item=a0&rival=a1",
  "/v1/markets/inns/competitors?item=a0&by=closest",
  "/v1/markets/sample/competitors?item=harbour-view&by=closest",
  "/v1/markets/sample/trend?item=harbour-view&per=year",
  "/v1/markets/sample/opinions?item=harbour-view",
  "/v1/markets/sample/themes",
  "/v1/markets/sample/sentences?item=harbour-view&q=shower",
  "/v1/watches/pots",
  "/v1/watches/pots/runs",
  "/v1/watches/pots/runs/2/report",
  "/v1/watches/pots/prices",
  "/v1/watches/pots/pages",
  "/v1/watches/pots/known",
  "/v1/watches/pots/matrix",
];

/** Logs, locks and the reserve are no data. */
const LEFT_OUT = /^(compset\.log|reserve|unfinished\/.*|\w+\/(LOCK|LOG|LOG\.old))$/;

async function fill(folder: string) {
  const sites = await servePotteries();
  await writePrivateJson(folderLayout(folder).secrets, {
    admin: "frozen-admin",
    read: "frozen-read",
    linkKey: "frozen",
  });
  const service = await startTestService({ folder, allowHosts: ["127.0.0.1"] });
  const { client } = service;
  try {
    await uploadMarket(client, inPackage("examples", "sample", "market.yaml"));
    const [{ id: theme }] = (await client.call("GET /v1/markets/{market}/themes", { market: "sample" })).themes;
    await client.request("PATCH", "/v1/markets/sample/themes", { query: { theme }, body: { name: "Renamed" } });
    await client.post("/v1/markets/sample/sources", { url: `${OURS}reviews.csv` });
    // Twice, so that there is an earlier version.
    await service.upload(reviewedMarket({ reviews: 30 }));
    await service.upload(reviewedMarket());
    await client.request("PUT", "/v1/markets/inns/not-rivals", { query: { item: "a0", rival: "a3" } });
    await client.post("/v1/watches", { name: "pots", mine: OURS, rivals: [THEIRS], delayMs: 0, paused: true });
    await runWatch(client, "pots");
    await client.request("PATCH", "/v1/watches/pots/known", { body: { add: { terms: ["raku"] } } });
    sites.price = 12;
    await runWatch(client, "pots");
    const watch = "pots";
    await client.finish(
      await sendCatalogue(client, watch, new Blob(["Name,Price\nBeaker,11\n"]), { file: "ours.csv" }),
    );
    const [{ id: ours }] = (await client.call("GET /v1/watches/{watch}/matrix", { watch })).rows;
    const [{ id: theirs }] = (await client.call("GET /v1/watches/{watch}/only-theirs", { watch })).products;
    await client.call("PUT /v1/watches/{watch}/matches", { watch, body: { ours, theirs, same: true } });
    await service.idle();
    const answers = await Promise.all(QUESTIONS.map(async (route) => [route, comparable(await client.get(route))]));
    return Object.fromEntries(answers);
  } finally {
    await service.close();
    sites.close();
  }
}

const folder = await temporaryFolder();
const answers = await fill(folder);
const files: Record<string, Uint8Array> = {};
for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name);
  const name = relative(folder, path).replaceAll(sep, "/");
  if (entry.isFile() && !LEFT_OUT.test(name)) files[name] = await readFile(path);
}
await rm(folder, { recursive: true });
await writeFile(new URL(`${manifest.version}.zip`, FIXTURES), zipSync(files));
await writeFile(new URL(`${manifest.version}.json`, FIXTURES), `${JSON.stringify(answers, null, 1)}\n`);
console.log(`Froze ${Object.keys(files).length} files and ${QUESTIONS.length} answers as ${manifest.version}.`);
