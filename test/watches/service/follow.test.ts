import { describe, expect, it } from "vitest";
import { rankMoves, valueMoves } from "../../../lib/watches/service/following/rival-moves.ts";
import { article, newsIn, site, World } from "./world.ts";

/** Made-up inns that differ in price alone, so the closest rivals are those nearest in price. */
function inns(prices, urls = {}) {
  const rows = Object.entries(prices).map(([id, price]) => `${id},Inn ${id},${price},${id[0]},${urls[id] ?? ""}`);
  return {
    "market.yaml": `market: inns
items: { file: inns.csv, id: id, name: name, url: website }
segments: { file: searches.csv }
features:
  price: { type: numeric, better: lower, range: [0, 300] }
portfolio: { owner: m }
`,
    "inns.csv": `id,name,price,owner,website\n${rows.join("\n")}\n`,
    "searches.csv": "needs,customers\nprice,10\n",
  };
}

describe("following", () => {
  it("crawls the top rivals' own paths, and reports who came, who went and whose values moved", async () => {
    const world = new World();
    const listing = (id) => article(`Inn ${id}`, `Rooms at inn ${id}.`, "/inns/a", "/inns/b", "/inns/e", "/help");
    const mall = await site({ "*": { status: 404 }, "/help": article("Help", "Ask us.") });
    const urls = {};
    for (const id of ["m1", "a", "b", "c", "d", "e"]) {
      mall.routes[`/inns/${id}`] = listing(id);
      urls[id] = `${mall.url}inns/${id}`;
    }
    const prices = { m1: 100, a: 101, b: 103, c: 110, d: 120, e: 200, f: 150 };
    await world.upload(inns(prices, urls));
    await expect(world.add({ follow: { market: "inns", items: ["z"] } })).rejects.toThrow('no item with the id "z"');
    await world.add({ follow: { market: "inns", items: ["m1"], k: 2 } });
    const first = await world.run();
    expect(first.mine).toMatchObject({ url: urls.m1, pages: 1 });
    expect(first.sites.map(({ item, pages }) => [item.id, pages])).toEqual([
      ["a", 1],
      ["b", 1],
    ]);
    expect(mall.asked()).not.toContain("/help");
    expect(newsIn(first)).toEqual({});

    await world.upload(inns({ ...prices, a: 250, b: 104, e: 102 }, urls));
    const second = await world.run();
    expect(second.following).toMatchObject({
      items: [{ entered: [{ id: "e", from: null, to: 1 }], left: [{ id: "a", from: 1, to: null }] }],
      values: [{ rival: { id: "b" }, feature: "price", from: { value: 103 }, to: { value: 104 } }],
    });
    expect(newsIn(second)).toEqual({ rivals: 2, values: 1 });
    expect(newsIn(await world.run())).toEqual({});
  });

  it("takes the closest rivals unless told otherwise, and keeps a saved ranking through an edit", async () => {
    const world = new World();
    await world.upload(inns({ m1: 100, a: 105, b: 110 }));
    const follow = { market: "inns", items: ["m1"] };
    expect((await world.add({ follow })).follow.by).toBe("closest");
    await world.edit({ follow: { ...follow, by: "head-to-head" } });
    expect((await world.edit({ follow: { ...follow, k: 1 } })).follow).toMatchObject({ by: "head-to-head", k: 1 });
  });

  it("follows a portfolio with nothing to crawl, and fails plainly once the market is gone", async () => {
    const world = new World();
    const prices = { m1: 100, m2: 101, a: 105, b: 110, c: 120 };
    await world.upload(inns(prices));
    await world.add({ follow: { market: "inns", k: 1 } });
    expect((await world.run()).following.items.map(({ id, rivals }) => [id, rivals[0].id])).toEqual([
      ["m1", "a"],
      ["m2", "a"],
    ]);
    await world.upload(inns({ ...prices, a: 104 }));
    expect(await world.run()).toMatchObject({ sites: [], run: { headlines: ["Inn a: price 105 → 104"] } });
    await world.client.request("DELETE", "/v1/markets/inns");
    await expect(world.run()).rejects.toThrow('Run 3 failed. There is no market called "inns"');

    const [{ follow }, rival] = await Promise.all([world.get(), site({ "/": article("Inn", "Rooms.") })]);
    await world.edit({ follow, rivals: [rival.url] });
    expect(await world.run()).toMatchObject({
      sites: [{ state: "ok" }],
      following: { notes: [expect.stringContaining("inns")] },
    });
  });
});

describe("moves in rank", () => {
  function newsOver(k, ...lists) {
    let standings: ReturnType<typeof rankMoves>["standings"] | undefined;
    return lists.map((list) => {
      const moves = rankMoves(
        standings,
        [...list].map((id) => ({ id, name: id })),
        k,
      );
      standings = moves.standings;
      return [...moves.entered.map(({ id }) => `+${id}`), ...moves.left.map(({ id }) => `-${id}`)].join("");
    });
  }

  it("are no news within rank 2k", () => {
    expect(newsOver(2, "abcd", "cdab", "abcd", "abxy")).toEqual(["", "", "", "-c-d"]);
    expect(newsOver(2, "abcd", "abxy", "baxd")).toEqual(["", "", ""]);
  });

  it("are news once when a rival crosses the whole band, at one go or in steps", () => {
    expect(newsOver(1, "ab", "xb")).toEqual(["", "+x-a"]);
    expect(newsOver(1, "ab", "ax", "xa", "ax", "xa", "xb")).toEqual(["", "", "+x", "", "", "-a"]);
  });
});

it("small shifts of opinion add up to one move, and estimates make none", () => {
  const opinion = (value, estimate = false) => [{ feature: "staff", value, text: `${value}`, mentions: 9, estimate }];
  let seen = [];
  const moves = [opinion(0.8), opinion(0.82), opinion(0.5, true), opinion(0.84), opinion(0.86), opinion(0.87)].map(
    (values) => {
      const step = valueMoves(seen, values);
      seen = step.seen;
      return step.moves.length;
    },
  );
  expect(moves).toEqual([0, 0, 0, 0, 1, 0]);
});
