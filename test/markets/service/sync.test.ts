import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { objectCreatedEvent } from "../../../lib/hosts/embedded/events.ts";
import { PAPER_MARKET, reviewedMarket } from "../../support/markets.ts";
import { startTestService, type TestService, writeFiles } from "../../support/service.ts";

let service: TestService;
beforeAll(async () => {
  service = await startTestService({ quietSeconds: 2 });
});
afterAll(() => service.close());

const notify = (key: string) => service.messages.send("uploads", [objectCreatedEvent(key, 1)]);
const status = (market: string) => service.client.get(`/v1/markets/${market}`);

async function sync(market: string, files: Record<string, string>) {
  await writeFiles(join(service.layout.uploads, "markets", market), files);
  for (const name of Object.keys(files)) await notify(`markets/${market}/${name}`);
}

describe("files synced by hand", () => {
  it("build once all are there, and until then the missing ones are named", async () => {
    const { "market.yaml": yaml, "inns.csv": inns, "reviews.csv": reviews } = reviewedMarket();
    await sync("inns", { "all reviews/2026 + more.csv": reviews });
    await service.idle();
    expect(await status("inns")).toMatchObject({ state: "waiting", missing: ["market.yaml"] });
    await sync("inns", { "market.yaml": yaml.replace("reviews.csv", "./all reviews/2026 + more.csv") });
    await service.idle();
    expect(await status("inns")).toMatchObject({ state: "waiting", missing: ["inns.csv"] });
    await sync("inns", { "inns.csv": inns });
    await service.idle();
    expect(await status("inns")).toMatchObject({ state: "ready", report: { items: 6, reviews: 60 } });
  });

  it("never publish new items with the reviews that are about to be replaced", async () => {
    await sync("twice", reviewedMarket());
    await service.idle();
    const first = await status("twice");
    const next = reviewedMarket({ edition: "b", reviews: 90 });
    await sync("twice", { "inns.csv": next["inns.csv"] });
    const between = await service.client.poll("/v1/markets/twice", ({ upload }) => upload !== first.upload);
    expect(between).toMatchObject({ state: "waiting", version: first.version });
    await sync("twice", { "reviews.csv": next["reviews.csv"] });
    await service.idle();
    expect(await status("twice")).toMatchObject({ state: "ready", report: { reviews: 90 } });
    const record = await service.platform.records.get({ partition: "markets", id: "twice", format: 1 });
    expect(record.retired.map(({ version }) => version)).toEqual([first.version]);
  });

  it("do not replace a later upload, however late their events come", async () => {
    await sync("late", reviewedMarket());
    const { version } = await service.upload(PAPER_MARKET, "late");
    await notify("markets/late/market.yaml");
    await service.messages.send("uploads", [{ Event: "s3:TestEvent" }]);
    await service.idle();
    expect(await status("late")).toMatchObject({ state: "ready", version });
    expect(service.messages.all()).toEqual([]);
  });

  it("cannot name a file of another market", async () => {
    await sync("nosy", {
      ...PAPER_MARKET,
      "market.yaml": PAPER_MARKET["market.yaml"].replace("hotels.csv", "a/../../inns/inns.csv"),
    });
    await service.idle();
    expect((await status("nosy")).error.message).toContain("lies outside the market's folder");
  });

  it("are noticed without an event when they are copied into the data folder", async () => {
    await writeFiles(join(service.layout.uploads, "markets", "copied"), PAPER_MARKET);
    await expect.poll(() => status("copied").then(({ state }) => state, String), { timeout: 60_000 }).toBe("ready");
  });
});
