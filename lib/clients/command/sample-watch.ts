import { join } from "node:path";
import { readJson, writePrivateJson } from "../../hosts/embedded/data-folder.ts";
import type { NewWatch, Watch } from "../../watches/service/schemas.ts";
import type { Client } from "../api-client/client.ts";
import { unlessMissing } from "../api-client/service-error.ts";
import { runWatch } from "../api-client/watch-runs.ts";
import { type SampleSites, serveSampleSites } from "./sample-sites.ts";

const NAME = "sample";

const portOf = (address: string): number => Number(new URL(address).port);

/** Serves the sample sites as the sample watch last saw them, on the same ports if those are free. */
export async function startSampleSites(dataFolder: string): Promise<SampleSites> {
  const file = join(dataFolder, "sample-ports.json");
  const sites = await serveSampleSites({ ports: await readJson(file) }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    return serveSampleSites();
  });
  sites.showRival("after");
  await writePrivateJson(file, { ours: portOf(sites.ours), rival: portOf(sites.rival) });
  return sites;
}

export async function runBeforeAndAfter(client: Client, sites: SampleSites, watch: string): Promise<void> {
  for (const state of ["before", "after"] as const) {
    sites.showRival(state);
    await runWatch(client, watch);
  }
}

async function createSample(client: Client, sites: SampleSites, follow: NewWatch["follow"]): Promise<void> {
  // Paused, so that the report with changes stays the latest, and no run finds the sites gone with their process.
  const watch: NewWatch = { name: NAME, mine: sites.ours, rivals: [sites.rival], follow, delayMs: 0, paused: true };
  await client.call("POST /v1/watches", { body: watch });
  await runBeforeAndAfter(client, sites, NAME);
}

/** A user may have a watch of this name, or have pointed the sample at other sites. */
function isSample({ mine, rivals, paused, delayMs }: Watch): boolean {
  const isLocal = [mine, ...rivals].every((url) => /^http:\/\/127\.0\.0\.1:\d+\/$/.test(url ?? ""));
  return isLocal && rivals.length === 1 && paused && delayMs === 0;
}

/** Leaves a watch on the sample sites that has a report with changes. */
export async function ensureSampleWatch(
  client: Client,
  sites: SampleSites,
  follow?: NewWatch["follow"],
): Promise<void> {
  const watch = await client.call("GET /v1/watches/{watch}", { watch: NAME }).catch(unlessMissing);
  if (!watch) return createSample(client, sites, follow);
  if (!isSample(watch)) return;

  const { runs } = await client.call("GET /v1/watches/{watch}/runs", { watch: NAME });
  if (runs.filter(({ state }) => state === "done").length < 2) {
    // The last start was cut short.
    await client.call("DELETE /v1/watches/{watch}", { watch: NAME });
    await createSample(client, sites, follow);
  } else if (watch.mine !== sites.ours || watch.rivals[0] !== sites.rival) {
    // A site under a new address has no baseline, so its next run is a first look and reports no change.
    await client.call("PATCH /v1/watches/{watch}", { watch: NAME, body: { mine: sites.ours, rivals: [sites.rival] } });
  }
}
