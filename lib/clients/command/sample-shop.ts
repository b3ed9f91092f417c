import { openAsBlob } from "node:fs";
import { inPackage } from "../../platform/package-root.ts";
import type { Client } from "../api-client/client.ts";
import { sendCatalogue } from "../api-client/matrix.ts";
import { unlessMissing } from "../api-client/service-error.ts";
import { type SampleSites, SHOP_PATH } from "./sample-sites.ts";
import { runBeforeAndAfter } from "./sample-watch.ts";

const NAME = "sample-shop";

/** Leaves a watch on the two sample shops that has a filled price matrix. One of that name is left as it is. */
export async function ensureSampleShop(client: Client, sites: SampleSites): Promise<void> {
  if (await client.call("GET /v1/watches/{watch}", { watch: NAME }).catch(unlessMissing)) return;
  const rivals = [sites.ours, sites.rival].map((host) => new URL(SHOP_PATH, host).href);
  await client.call("POST /v1/watches", { body: { name: NAME, rivals, onlyBelow: true, delayMs: 0, paused: true } });
  const catalogue = await openAsBlob(inPackage("examples", "sample-shop", "catalogue.csv"));
  await client.finish(await sendCatalogue(client, NAME, catalogue, { file: "catalogue.csv", currency: "GBP" }));
  await runBeforeAndAfter(client, sites, NAME);
}
