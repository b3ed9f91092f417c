import { expect, test } from "vitest";
import { runWatch } from "../../../lib/clients/api-client/watch-runs.ts";
import { json, reactShop } from "../../watches/rendering/scripted-sites.ts";
import { site } from "../../watches/service/world.ts";
import { appForTests, soon } from "./suite.ts";
import { button } from "./support.ts";

const app = appForTests(
  async () => {},
  () => ["127.0.0.1"],
);

test("a rendered page's change comes with its pictures, and the browser and price selectors can be set", async () => {
  const { client } = app.service;
  const shop = await site(await reactShop({ Mug: 14, Jug: 32 }));
  await client.post("/v1/watches", { name: "pots", rivals: [shop.url], delayMs: 0, paused: true });
  await runWatch(client, "pots");
  shop.routes["/api/products"] = json({ Mug: 12, Jug: 32 });
  await runWatch(client, "pots");

  const page = await app.open("/watches/pots/runs/2");
  await page.locator("summary", { hasText: "Potters" }).click();
  const widths = () =>
    page.getByRole("img", { name: /the change$/ }).evaluateAll((all) => all.map((image) => image.naturalWidth));
  await soon(widths).toEqual([1280, 1280]);

  await page.goto("/watches/pots/settings");
  await page.getByText("Which pages to read").click();
  await page.getByLabel("Open pages in a browser").selectOption("never");
  await page.getByLabel("Where prices stand").fill(".day-rate");
  await button(page, "Save").click();
  await soon(() => client.get("/v1/watches/pots")).toMatchObject({ browser: "never", priceSelectors: [".day-rate"] });
  expect(shop.asked()).toContain("/pot.svg");
}, 300_000);
