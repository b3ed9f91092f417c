import { expect, it } from "vitest";
import { newsIn, site, World } from "./world.ts";

const product = (name, first, second) =>
  `<title>${name}</title><h1>${name}</h1><div class=buy><span>$${first}</span> <span>$${second}</span></div><button>Add to cart</button>`;
const shop = (price) => ({
  "/": '<h1>Potters</h1><p>We make things.</p><a href="/mug">Mug</a> <a href="/jug">Jug</a>',
  "/mug": product("Mug", 20, 14),
  "/jug": product("Jug", 35, price),
});

it("says which prices were not read, and holds a pick for that site's pages of the template", async () => {
  const [world, rival, other] = await Promise.all([new World(), site(shop(30)), site(shop(30))]);
  await world.add({ rivals: [rival.url, other.url] });
  await world.run();
  expect((await world.get("/prices")).total).toBe(0);
  expect((await world.get("/amounts")).total).toBe(4);

  const pick = (amount) => world.client.post("/v1/watches/w/picks", { url: `${rival.url}mug`, amount });
  await expect(pick(15)).rejects.toThrow("does not show 15");
  await pick(20);
  await pick(14);
  expect((await world.get()).priceSelectors).toHaveLength(1);
  expect(newsIn(await world.run())).toEqual({});
  expect((await world.get("/amounts")).pages.map(({ url }) => url).sort()).toEqual([
    `${other.url}jug`,
    `${other.url}mug`,
  ]);

  Object.assign(rival.routes, shop(28));
  expect((await world.run()).sites[0].prices).toMatchObject([{ name: "Jug", from: 30, to: 28, currency: "USD" }]);
});
