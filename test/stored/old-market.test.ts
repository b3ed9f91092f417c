import { readFile, rm } from "node:fs/promises";
import { unzipSync } from "fflate";
import { expect, it, onTestFinished } from "vitest";
import { runWatch } from "../../lib/clients/api-client/watch-runs.ts";
import { reviewedMarket } from "../support/markets.ts";
import { startTestService, temporaryFolder, writeFiles } from "../support/service.ts";
import { newsIn } from "../watches/service/world.ts";
import { FIXTURES } from "./frozen.ts";

it("the first upload of a market from release 0.1.0 moves no opinion of a watch, and the next does", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFiles(folder, unzipSync(await readFile(new URL("0.1.0.zip", FIXTURES))));
  const { client, upload, close } = await startTestService({ folder });
  onTestFinished(close);
  await client.post("/v1/watches", { name: "near", follow: { market: "inns", items: ["a0"], crawl: false } });
  await runWatch(client, "near");
  expect((await runWatch(client, "near")).following.notes).toEqual([]);

  const files = reviewedMarket();
  await upload({
    ...files,
    "inns.csv": files["inns.csv"].replace("Inn a2,134", "Inn a2,130"),
    "reviews.csv": files["reviews.csv"].replaceAll("rude", "lovely"),
  });
  const report = await runWatch(client, "near");
  expect(newsIn(report)).toEqual({ values: 1 });
  expect(report.following).toMatchObject({
    values: [{ rival: { id: "a2" }, feature: "price" }],
    notes: [expect.stringContaining("compares no ranks or opinions")],
  });

  await upload(files);
  expect((await runWatch(client, "near")).following.values.map(({ feature }) => feature)).toContain("staff");
});
