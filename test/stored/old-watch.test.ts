import { readFile, rm } from "node:fs/promises";
import { unzipSync } from "fflate";
import { expect, it, onTestFinished } from "vitest";
import { runWatch } from "../../lib/clients/api-client/watch-runs.ts";
import { startTestService, temporaryFolder, writeFiles } from "../support/service.ts";
import { newsIn } from "../watches/service/world.ts";
import { serveInns } from "./old-watch.ts";

it("a watch from release 0.1.0 raises no alert for the upgrade, and still does for news", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFiles(folder, unzipSync(await readFile(new URL("old-watch.zip", import.meta.url))));
  const service = await startTestService({ folder, allowHosts: ["127.0.0.1"] });
  onTestFinished(() => service.close());
  const sites = await serveInns();
  onTestFinished(sites.close);

  for (const id of [3, 4, 5]) {
    const report = await runWatch(service.client, "inns");
    expect([report.run.id, report.sites[0].first, newsIn(report)]).toEqual([id, false, {}]);
  }
  expect(sites.alerts).toBe(0);
  const { prices } = await service.client.get("/v1/watches/inns/prices", { q: "Diesel" });
  expect(prices).toMatchObject([{ points: [{ price: 1.799 }] }]);

  sites.extra = "<p>Dogs stay free.</p>";
  expect((await runWatch(service.client, "inns")).sites[0].changed).toMatchObject([{ added: ["Dogs stay free."] }]);
  expect(sites.alerts).toBe(1);
});
