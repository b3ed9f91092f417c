import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startJob } from "../../../lib/platform/jobs/jobs.ts";
import { type App, button, startApp } from "./support.ts";

let app: App;
beforeAll(async () => {
  app = await startApp();
  await app.loadSampleMarket();
});
afterEach(async () => expect(await app.leave()).toEqual([]));
afterAll(() => app.close());

test("a watch gets a Teams hook, a digest and a brief, and keeps them", async () => {
  const follow = { market: "sample", items: ["harbour-view"], crawl: false };
  await app.service.client.post("/v1/watches", { name: "w", follow, paused: true });
  const page = await app.open("/watches/w/settings");
  await button(page, "Add Teams").click();
  await page.getByLabel("Teams workflow URL", { exact: true }).fill(`${app.sites.ours}hook`);
  await page.getByLabel("Send the news").selectOption("In a daily digest");
  await page.getByLabel("Send the brief").selectOption("Every week");
  await page.getByLabel("Day", { exact: true }).selectOption("Friday");
  await page.getByLabel("Time", { exact: true }).fill("16:00");
  await page.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await page.getByText("What is worth an alert").click();
  await page.getByLabel("Smallest price move").fill("2.5");
  await button(page, "Save").click();
  await page.getByText("Saved.").waitFor();
  expect(await app.service.client.get("/v1/watches/w")).toMatchObject({
    alerts: [{ type: "teams" }],
    ...{ digest: "daily", brief: "weekly", minPriceMove: 2.5 },
    sendAt: { weekday: "friday", time: "16:00", timeZone: "Asia/Tokyo" },
  });
  await page.reload();
  expect(await page.getByLabel("Time zone").inputValue()).toBe("Asia/Tokyo");
});

test("a job that is waited for can be cancelled", async () => {
  // Its message is never sent, so it stays queued.
  const job = await startJob(
    { ...app.service.platform, queues: { send: async () => {} } },
    { kind: "export", input: {} },
  );
  const page = await app.open("/markets/sample/overview");
  await page.route("**/exports", (route) => route.fulfill({ status: 202, json: job }));
  await button(page, "Prepare the file").click();
  await button(page, "Cancel").click();
  await page.getByText("Cancelled.").waitFor();
  expect(await app.service.client.get(`/v1/jobs/${job.id}`)).toMatchObject({ error: { code: "cancelled" } });
});
