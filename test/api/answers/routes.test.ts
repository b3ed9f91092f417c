import { afterAll, beforeAll, describe, expect, it } from "vitest";
import * as schemas from "../../../lib/api/answers/schemas.ts";
import { refuseSlowAlgorithm } from "../../../lib/api/answers/slow-algorithms.ts";
import { startTestService } from "../../support/service.ts";
import { FILES, INNS } from "./market.ts";

let service: Awaited<ReturnType<typeof startTestService>>;
beforeAll(async () => {
  service = await startTestService();
  await service.upload(FILES);
});
afterAll(() => service.close());

const at = (route, market = "inns") => `/v1/markets/${market}/${route}`;
const ask = (route, query, market) => service.reader.get(at(route, market), query);
const rivalsOf = async (query, market) =>
  (await ask("competitors", query, market)).competitors.map(({ id }) => id).sort();
const finish = async (route, body) => service.reader.finish(await service.reader.post(at(route), body));

describe("the answer routes", () => {
  it.each([
    ["definition", {}, schemas.definitionReply],
    ["features", {}, schemas.featuresReply],
    ["items", { q: "inn", limit: 2 }, schemas.itemsReply],
    ["item", { name: "anchor" }, schemas.itemReply],
    ["segments", { needs: ["pool"] }, schemas.segmentsReply],
    ["competitors", { item: "a/1", with: ["values", "standing"], needs: ["wifi"] }, schemas.competitorsReply],
    ["versus", { item: "a/1", rival: "b", segments: 1 }, schemas.versusReply],
    ["improvements", { item: "a/1" }, schemas.improvementsReply],
    ["portfolio", {}, schemas.portfolioReply],
  ])("answer a read-only token at /%s with exactly what their schema says", async (route, query, schema) => {
    const answer = await ask(route, query);
    expect(schema.parse(answer)).toEqual(answer);
  });

  it("set the scope from the query", async () => {
    expect(await rivalsOf({ item: "a/1" })).toEqual(["b", "c", "e"]);
    expect(await rivalsOf({ item: "a/1", scope: "off" })).toEqual(["b", "c", "d", "e", "f"]);
    expect(await rivalsOf({ item: "a/1", where: ["price<100", "reviews>=1"] })).toEqual(["b"]);
  });

  it("answer a what-if at the same path", async () => {
    const answer = await service.reader.post(at("competitors"), { item: "a/1", values: { price: 42 } });
    expect(
      schemas.whatIfReply
        .parse(answer)
        .changes.left.map(({ id }) => id)
        .sort(),
    ).toEqual(["c", "e"]);
  });

  it("take a what-if's parameters from the query too, where the body lacks them", async () => {
    const route = at("competitors?item=a%2F1&k=1&scope=off&by=head-to-head");
    const answer = await service.reader.post(route, { values: { price: 42 }, k: 4 });
    expect(answer).toMatchObject({ item: { id: "a/1" }, by: "head-to-head", scope: { on: false } });
    expect(answer.competitors).toHaveLength(4);
  });

  it("put the review sentences beside an opinion", async () => {
    const { features } = await ask("versus", { item: "a/1", rival: "b" });
    expect(features.find(({ feature }) => feature === "staff").sentences).toMatchObject({
      item: { praise: [], complaints: ["The staff were rude to us."] },
      rival: { praise: ["The staff were very friendly."], complaints: [] },
    });
  });

  it.each([
    ["competitors", { item: "Anchor Inn" }, 404],
    ["competitors", { item: "b", k: 10_001 }, 400],
    ["competitors", { item: "b", same: ["colour"] }, 400],
    ["versus", { item: "b", rival: "b" }, 400],
    ["item", { name: "lodge" }, 409],
  ])("refuse /%s with %j", async (route, query, status) => {
    await expect(ask(route, query)).rejects.toMatchObject({ problem: { status } });
  });

  it("export every item's list, and find who lists one", async () => {
    const job = await finish("exports", { k: 2 });
    expect(schemas.exportResult.parse(job.result)).toMatchObject({ items: 6, rows: 12 });
    const rows = (await (await fetch(job.files[0].url)).text())
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const listing = rows.filter((row) => row[3] === "e").map((row) => [row[0], Number(row[2])]);
    const answer = schemas.rivalOfResult.parse((await finish("rival-of", { item: "e", k: 2 })).result);
    expect(answer.total).toBeGreaterThan(0);
    expect(answer.items.map(({ id, rank }) => [id, rank]).sort()).toEqual(listing);
    await expect(finish("rival-of", { item: "nobody" })).rejects.toThrow('no item with the id "nobody"');
  });

  it('keep "not a rival" through a new upload, and forget it with the market', async () => {
    const save = (client, query) => client.request("PUT", at("not-rivals", "saved"), { query });
    await service.upload(FILES, "saved");
    await expect(save(service.reader, { rival: "b" })).rejects.toMatchObject({ problem: { status: 403 } });
    await expect(save(service.client, { rival: "nobody" })).rejects.toMatchObject({ problem: { status: 404 } });
    await Promise.all([save(service.client, { item: "a/1", rival: "b" }), save(service.client, { rival: "c" })]);
    expect(await rivalsOf({ item: "a/1" }, "saved")).toEqual(["e"]);
    expect(await rivalsOf({ item: "f" }, "saved")).toEqual(["b", "e"]);
    expect(await rivalsOf({ item: "a/1", notRivals: "show" }, "saved")).toEqual(["b", "c", "e"]);

    await service.upload({ ...FILES, "inns.csv": INNS.replace(/^c,.*\n/m, "") }, "saved");
    expect(await rivalsOf({ item: "a/1" }, "saved")).toEqual(["e"]);
    expect((await ask("not-rivals", { item: "f" }, "saved")).notRivals).toEqual([{ rival: { id: "c" } }]);

    await service.client.request("DELETE", "/v1/markets/saved");
    await service.upload(FILES, "saved");
    expect(await rivalsOf({ item: "a/1" }, "saved")).toEqual(["b", "c", "e"]);
  });
});

describe.each(["cminer", "gminer", "naive"] as const)("%s", (algorithm) => {
  it("is allowed for a million items with few segments, and refused where it would outlast a request", () => {
    expect(() => refuseSlowAlgorithm({ itemCount: 1e6, segmentCount: 133 }, algorithm)).not.toThrow();
    const huge = { itemCount: 1e6, segmentCount: 15_000 };
    expect(() => refuseSlowAlgorithm(huge, algorithm)).toThrow(/1,000,000 items and 15,000 segments.*cminer\+\+/);
    expect(() => refuseSlowAlgorithm(huge)).not.toThrow();
  });
});
