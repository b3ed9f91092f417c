import type { Service } from "../../hosts/embedded/service.ts";
import { inPackage } from "../../platform/package-root.ts";
import { Client, remoteConnection } from "../api-client/client.ts";
import { ServiceError, unlessMissing } from "../api-client/service-error.ts";
import { DEFAULT_DATA_FOLDER } from "./options.ts";
import { ensureSampleShop } from "./sample-shop.ts";
import { ensureSampleWatch, startSampleSites } from "./sample-watch.ts";
import { say } from "./terminal.ts";
import { uploadWithProgress } from "./upload.ts";

const MARKET = "sample";

async function ensureSampleMarket(client: Client): Promise<void> {
  const served = await client.call("GET /v1/markets/{market}", { market: MARKET }).catch(unlessMissing);
  if (served?.version) return;
  const { error } = await uploadWithProgress(client, inPackage("examples", "sample", "market.yaml"));
  if (error) throw new ServiceError({ detail: error.message });
}

/** The sites start first, because the service must know their addresses to let the crawler reach them. */
export async function prepareSamples(folder: string) {
  const sites = await startSampleSites(folder);
  return {
    allowHosts: sites.allowHosts,
    close: () => sites.close(),
    /** Loads what is missing, and gives some things to try. */
    async load(service: Service, data: string): Promise<string> {
      say("Loading the samples, which are made up.");
      const client = new Client(remoteConnection(service));
      await ensureSampleMarket(client);
      // Following puts the watch's news into the hotel's brief.
      await ensureSampleWatch(client, sites, {
        market: MARKET,
        items: ["harbour-view"],
        k: 5,
        by: "closest",
        crawl: false,
      });
      await ensureSampleShop(client, sites);
      const option = data === DEFAULT_DATA_FOLDER ? "" : ` --data ${JSON.stringify(data)}`;
      const examples = [
        `top ${MARKET} "Harbour View Hotel"`,
        `brief ${MARKET} "Harbour View Hotel"`,
        `portfolio ${MARKET}`,
        "watch report sample",
        "watch matrix sample-shop",
      ];
      return `\nOr ask from another terminal:\n${examples.map((example) => `  npx compset ${example}${option}\n`).join("")}`;
    },
  };
}
