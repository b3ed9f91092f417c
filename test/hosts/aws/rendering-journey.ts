import { expect, it } from "vitest";
import { readReport } from "../../../lib/clients/api-client/watch-runs.ts";
import { menuPdf } from "../../watches/documents/made-up-pdf.ts";
import { json, reactShop } from "../../watches/rendering/scripted-sites.ts";
import { site } from "../../watches/service/world.ts";
import type { Deployment } from "./deployment.ts";

/** With the Chromium of the layer, and each bundle's own PDF thread. */
export function renderingJourney(deployed: () => Deployment) {
  const rivals = () =>
    Promise.all([reactShop({ Mug: 14, Jug: 32 }).then(site), site({ "/": menuPdf({ Soup: 6, Trout: 18 }) })]);

  it("follows a price in a scripted shop, with pictures", async () => {
    const { client, deliver } = deployed();
    const [shop, menu] = await rivals();
    await client.post("/v1/watches", { name: "scripted", rivals: [shop.url, menu.url], delayMs: 0, paused: true });
    async function run() {
      const { id } = await client.post("/v1/watches/scripted/runs");
      await deliver({ only: ["runs", "crawls"] });
      return (await readReport(client, "scripted", id)).sites;
    }
    expect(await run()).toMatchObject([{ reasons: [] }, { reasons: [], pages: 1 }]);
    shop.routes["/api/products"] = json({ Mug: 12, Jug: 32 });
    const [{ prices, pictures }] = await run();
    expect(prices).toMatchObject([{ name: "Mug", from: 14, to: 12 }]);
    expect((await client.get(`/v1/watches/scripted/pictures/${pictures[0].before}`)).base64).toMatch(/^\/9j\//);
    await client.request("DELETE", "/v1/watches/scripted");
  }, 300_000);

  it("compares a scripted shop with a PDF", async () => {
    const { client, deliver } = deployed();
    const [shop, menu] = await rivals();
    const job = await client.post("/v1/comparisons", { ours: menu.url, theirs: shop.url, delayMs: 0 });
    await deliver({ only: ["jobs"] });
    const { sites } = (await client.finish(job)).result;
    expect(sites[0].unexpected.terms.map(({ term }) => term.toLowerCase())).toContain("jug");
  }, 300_000);
}
