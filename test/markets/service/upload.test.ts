import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { PAPER_MARKET, reviewedMarket } from "../../support/markets.ts";
import { startTestService, type TestService } from "../../support/service.ts";

let service: TestService;
beforeAll(async () => {
  service = await startTestService();
});
afterAll(() => service.close());

const top = (market: string, item: string) => service.client.get(`/v1/markets/${market}/competitors`, { item });
const status = (market: string) => service.client.get(`/v1/markets/${market}`);

async function announce(market: string, files: Record<string, string>) {
  const described = Object.entries(files).map(([name, text]) => ({ name, size: Buffer.byteLength(text) }));
  const upload = await service.client.post(`/v1/markets/${market}/uploads`, {
    marketFile: described[0],
    files: described.slice(1),
  });
  const send = async (...names: string[]) => {
    for (const name of names) {
      const { url } = [upload.marketFile, ...upload.files].find((file) => file.name === name);
      expect((await fetch(url, { method: "PUT", body: files[name] })).status).toBe(200);
    }
    await service.idle();
  };
  return { id: upload.id, send, sendAll: () => send(...Object.keys(files)) };
}

async function storedKeys(market: string) {
  const { data, uploads } = service.platform;
  const blobs = [await data.list(`markets/${market}/`), await uploads.list(`uploads/${market}/`)];
  return blobs.flat().map(({ key }) => key);
}

describe("an upload", () => {
  it("ends in the paper's known answers", async () => {
    const { state, version } = await service.upload(PAPER_MARKET);
    expect(state).toBe("ready");
    const answer = await top("tables", "Marriot");
    expect(answer).toMatchObject({ market: "tables", version, by: "overlap", stats: { algorithm: "cminer++" } });
    expect(answer.competitors.map(({ id, overlap }) => [id, Math.round(overlap * 660)])).toEqual([
      ["Westin", 460],
      ["Hilton", 210],
    ]);
  });

  it("waits for its files in any order, and says which are missing", async () => {
    const upload = await announce("slow", reviewedMarket());
    await upload.send("market.yaml", "reviews.csv");
    expect(await status("slow")).toMatchObject({ state: "waiting", missing: ["inns.csv"], version: null });
    await expect(top("slow", "a0")).rejects.toThrow("not built yet");
    await upload.send("inns.csv");
    expect(await status("slow")).toMatchObject({
      state: "ready",
      version: upload.id,
      report: { items: 6, reviews: 60 },
    });
  });

  it("is answered from as soon as it is ready, and leaves no work files", async () => {
    await service.upload(reviewedMarket(), "twice");
    await top("twice", "a0");
    const { version } = await service.upload(reviewedMarket({ edition: "b" }), "twice");
    expect((await top("twice", "b0")).version).toBe(version);
    await service.idle();
    expect((await storedKeys("twice")).filter((key) => key.includes("/work/"))).toEqual([]);
  });

  it("that fails names the place, is not retried, and leaves the old version serving", async () => {
    const { version } = await service.upload(reviewedMarket(), "faulty");
    const files = reviewedMarket();
    const failed = await service.upload(
      { ...files, "inns.csv": files["inns.csv"].replace("a2,Inn a2", "a1,Inn a2") },
      "faulty",
    );
    expect(failed).toMatchObject({ state: "failed", version, error: { file: "inns.csv", row: 4, column: "id" } });
    await service.idle();
    expect(service.messages.all()).toEqual([]);
    expect((await top("faulty", "a0")).version).toBe(version);
  });

  it("is not published once a newer one has begun", async () => {
    const older = await announce("race", reviewedMarket({ edition: "old" }));
    const newer = await announce("race", reviewedMarket({ edition: "new" }));
    await newer.sendAll();
    await older.sendAll();
    expect((await top("race", "new0")).version).toBe(newer.id);
    expect((await storedKeys("race")).filter((key) => key.includes(older.id))).toEqual([]);
  });

  it("fails at once when its market file names a file that was not announced", async () => {
    const { "reviews.csv": _, ...files } = reviewedMarket();
    await (await announce("short", files)).sendAll();
    expect((await status("short")).error.message).toContain('It names "reviews.csv", which is not among the files');
  });

  it("may name files outside the market file's folder, which are stored under the market all the same", async () => {
    const { "hotels.csv": hotels, "market.yaml": yaml, ...rest } = PAPER_MARKET;
    const name = "../../tables/hotels.csv";
    const upload = await announce("outside", {
      "market.yaml": yaml.replace("hotels.csv", name),
      [name]: hotels,
      ...rest,
    });
    await upload.sendAll();
    expect((await status("outside")).state).toBe("ready");
    const uploaded = await service.platform.uploads.list(`uploads/outside/${upload.id}/`);
    expect(uploaded.map(({ key }) => key.split("/").pop())).toEqual(["0", "1", "market"]);
  });
});

describe("deleting a market", () => {
  it("removes all of its data, and frees its name", async () => {
    await service.upload(reviewedMarket(), "gone");
    await service.upload(reviewedMarket({ edition: "b" }), "gone");
    await top("gone", "b0");
    await service.client.request("DELETE", "/v1/markets/gone");
    await service.idle();
    expect(await storedKeys("gone")).toEqual([]);
    await expect(top("gone", "b0")).rejects.toThrow('There is no market called "gone"');
    await expect(service.client.request("DELETE", "/v1/markets/gone")).rejects.toThrow("no market");
    expect(
      (await service.client.getAll("/v1/markets", "markets", { limit: 2 })).map(({ market }) => market),
    ).not.toContain("gone");
    expect((await service.upload(PAPER_MARKET, "gone")).report?.items).toBe(3);
  });
});

describe("a draft", () => {
  it("is made from uploaded tables by a job, and uploads as it stands", async () => {
    const { "inns.csv": items, "reviews.csv": reviews } = reviewedMarket();
    const files = {
      items: { name: "inns.csv", size: items.length },
      reviews: { name: "reviews.csv", size: reviews.length },
    };
    const addresses = await service.client.post("/v1/drafts", files);
    await fetch(addresses.items.url, { method: "PUT", body: items });
    const start = () =>
      service.client.post(`/v1/drafts/${addresses.id}`, {
        items: "inns.csv",
        reviews: "reviews.csv",
        market: "drafted",
      });
    await expect(service.client.finish(await start())).rejects.toThrow("reviews.csv: This file has not been uploaded");

    await fetch(addresses.reviews.url, { method: "PUT", body: reviews });
    const { result } = await service.client.finish(await start());
    const uploaded = await service.upload({ "market.yaml": result.yaml, "inns.csv": items, "reviews.csv": reviews });
    expect(uploaded).toMatchObject({ market: "drafted", state: "ready" });
  });
});
