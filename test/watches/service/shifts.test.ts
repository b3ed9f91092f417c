import { expect, it } from "vitest";
import { unseenShifts } from "../../../lib/watches/service/following/shift-news.ts";
import { curt, innFiles, mouldy, REVIEWS, usual, year } from "../../markets/insights/story.ts";
import { product, shop, site, World } from "./world.ts";

it("alerts once on a new shift, of an item or of a rival, and never on one that was there at the start", async () => {
  const world = new World();
  const hook = await site({ "*": "" });
  const alerted = () => hook.requests.splice(0).flatMap(({ body }) => JSON.parse(body).summary);
  async function runAfter(reviews) {
    await world.upload(innFiles(reviews));
    return (await world.run()).following.shifts.map(({ item, feature }) => `${item.id} ${feature}`);
  }
  const start = [...year("a", 2024, usual), ...year("b", 2023, usual), ...year("b", 2024, curt)];
  await world.upload(innFiles(start));
  await world.add({ follow: { market: "inns", items: ["a"] }, alerts: [{ type: "webhook", url: hook.url }] });
  expect((await world.run()).following.shifts).toEqual([]);

  const fallen = [...start, ...year("a", 2025, mouldy)];
  expect(await runAfter(fallen)).toEqual(["a rating", "a cleanliness"]);
  const summary = alerted().join("\n");
  expect(summary).toContain("Alder: Cleanliness fell from 90% to 50% positive in January 2025");
  expect(summary).toMatch(
    /Alder: The complaint ".*(mould|dirty).*" is (new|rising): 60 of 120 reviews since January 2025/,
  );

  const longer = [...fallen, ...year("a", 2026, mouldy)];
  expect([await runAfter(longer), alerted()]).toEqual([[], []]);
  expect(await runAfter([...longer, ...year("b", 2025, usual)])).toContain("b staff");
});

it("knows a shift again when its date moves or it fades for a while, and tells a second fall from the first", () => {
  const fall = (since) => ({ feature: "staff", measure: "positive" as const, better: false, since });
  expect(unseenShifts([fall("2025-01")], [fall("2025-03")]).unseen).toEqual([]);
  expect(unseenShifts(unseenShifts([fall("2025-01")], []).seen, [fall("2025-01")]).unseen).toEqual([]);
  expect(unseenShifts([fall("2025-01")], [fall("2025-09"), fall("2024-12")]).unseen).toEqual([fall("2025-09")]);
});

it("puts a following watch's price moves in the brief of its item, and in no other", async () => {
  const world = new World();
  const rival = await site(shop());
  await world.upload(innFiles(REVIEWS));
  await world.add({ rivals: [rival.url], follow: { market: "inns", items: ["a"] } });
  await world.run();
  rival.routes["/mug"] = product("mug", 16);
  await world.run();
  const brief = (item) => world.client.get("/v1/markets/inns/brief", { item });
  const { news, actions } = await brief("a");
  expect(news).toMatchObject({ watches: ["w"], prices: [{ text: expect.stringContaining("16") }] });
  expect(actions[1].title).toBe("Check our prices against theirs");
  expect((await brief("c")).news).toBeUndefined();
});
