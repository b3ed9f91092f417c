import { afterAll, afterEach, beforeAll, expect, it, vi } from "vitest";
import { MAX_URL_BYTES } from "../../lib/api/limits.ts";
import { linkRenewer } from "../../lib/clients/api-client/upload-links.ts";
import { PAPER_MARKET } from "../support/markets.ts";
import { startTestService, type TestService } from "../support/service.ts";

const LONG_ID = "Westin".repeat(10);
let service: TestService;
beforeAll(async () => {
  service = await startTestService();
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => service.close());

it("answers a query that is too long for CloudFront's URLs as it does a short one", async () => {
  const files = Object.entries(PAPER_MARKET).map(([name, content]) => [name, content.replace("Westin", LONG_ID)]);
  await service.upload(Object.fromEntries(files), "paper");
  const fetched = vi.spyOn(globalThis, "fetch");
  for (const question of ["competitors", "brief"]) {
    const ask = (times: number) =>
      service.reader.get(`/v1/markets/paper/${question}`, {
        item: "Hilton",
        own: ["Hilton", ...Array(times).fill(LONG_ID)],
      });
    const [long, short] = [await ask(199), await ask(1)];
    expect(long.competitors ?? long.rivals).toMatchObject([{ id: "Marriot" }]);
    expect(long.competitors ?? long.rivals).toEqual(short.competitors ?? short.rivals);
  }
  expect(Math.max(...fetched.mock.calls.map(([url]) => String(url).length))).toBeLessThan(MAX_URL_BYTES);
});

it("renews an upload's link that has grown old, and no link to another file", async () => {
  const { client } = service;
  const { files } = await client.post("/v1/drafts", { files: [{ name: "a.csv", size: 3 }] });
  const upload = await client.post("/v1/markets/slow/uploads", {
    marketFile: { name: "market.yaml", size: 3 },
    files: [],
  });
  const urlOf = linkRenewer(client);
  expect(await urlOf(files[0], 3)).toBe(files[0].url);
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2 * 3600_000);
  const put = async (url: string) => (await fetch(url, { method: "PUT", body: "a,b" })).status;
  for (const link of [files[0], upload.marketFile]) {
    expect([await put(link.url), await put(await urlOf(link, 3))]).toEqual([403, 200]);
  }
  await expect(urlOf({ key: "markets/paper/market.yaml", url: "" }, 3)).rejects.toThrow("not a key");
});
