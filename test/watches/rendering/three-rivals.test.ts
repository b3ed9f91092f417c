import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { compset } from "../../support/command.ts";
import { startTestService, TOKENS, temporaryFolder } from "../../support/service.ts";
import { page } from "../crawler/site.ts";
import { menuPdf } from "../documents/made-up-pdf.ts";
import { newsIn, site } from "../service/world.ts";
import { json, reactShop } from "./scripted-sites.ts";

const pricing = (team) => `<title>Pricing</title><h1>Plans</h1>
  <div><h2>Solo</h2><p>$9 per month</p></div><div><h2>Team</h2><p>$${team} per month</p></div>`;

test("a React shop, a pricing page in text and a PDF menu each report one price change, and then nothing", async () => {
  const [service, pictures, shop, plans, restaurant] = await Promise.all([
    startTestService({ allowHosts: ["127.0.0.1"] }),
    temporaryFolder(),
    reactShop({ Mug: 14, Jug: 32 }).then(site),
    site({ "/": pricing(29) }),
    site({ "/": page("The Trout Inn", "/menu.pdf"), "/menu.pdf": menuPdf({ Soup: 6.5, Trout: 18, Sorbet: 5 }) }),
  ]);
  onTestFinished(() => Promise.all([service.close(), rm(pictures, { recursive: true })]));
  const watch = (...args) =>
    compset(["watch", ...args], { env: { COMPSET_URL: service.url, COMPSET_TOKEN: TOKENS.admin } });
  const run = async () => JSON.parse((await watch("run", "w", "--json")).stdout);
  await watch("add", "w", "--delay", "0", ...[shop, plans, restaurant].flatMap(({ url }) => ["--rival", url]));
  expect(newsIn(await run())).toEqual({});

  shop.routes["/api/products"] = json({ Mug: 12.5, Jug: 32 });
  plans.routes["/"] = pricing(35);
  restaurant.routes["/menu.pdf"] = menuPdf({ Soup: 6.5, Trout: 19.5, Sorbet: 5 });
  const report = await run();
  expect(newsIn(report)).toEqual({ prices: 3 });
  expect([shop, plans, restaurant].map(({ url }) => report.sites.find((each) => each.url === url))).toMatchObject([
    { state: "ok", prices: [{ name: "Mug", from: 14, to: 12.5, currency: "EUR" }], pictures: [{ url: shop.url }] },
    { state: "ok", prices: [{ name: "Team", from: 29, to: 35, currency: "USD", period: "month" }], pictures: [] },
    { state: "ok", prices: [{ name: "Trout", from: 18, to: 19.5, currency: "EUR" }], pictures: [] },
  ]);

  expect(newsIn(await run())).toEqual({});
  expect(shop.asked().filter((url) => url === "/pot.svg")).toHaveLength(2);
  await watch("pictures", "w", String(report.run.id), "--out", pictures);
  const files = await Promise.all((await readdir(pictures)).map((name) => readFile(join(pictures, name))));
  expect(files.map((bytes) => bytes.toString("latin1", 6, 10))).toEqual(["JFIF", "JFIF"]);
  expect(files[0]).not.toEqual(files[1]);
}, 300_000);
