import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Papa from "papaparse";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { runWatch } from "../../../lib/clients/api-client/watch-runs.ts";
import { appForTests, textOf } from "./suite.ts";
import { card, heading, link, settled } from "./support.ts";

const MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>';
const ID = "a/b?c=%41&d#e +";
const LONG = "Unbroken".repeat(20);

let offer = "a quiet room";
const escaped = (text: string) => text.replaceAll("<", "&lt;");
const rival = createServer(({ url }, reply) => {
  const body = `<p>Welcome to our house by the sea, where every guest gets ${escaped(offer)} and a good breakfast.</p>`;
  reply.writeHead(url === "/" ? 200 : 404, { "content-type": "text/html" });
  reply.end(url === "/" ? `<title>${escaped(MARKUP)}</title><main>${body}</main>` : "");
});
await new Promise<void>((resolve) => rival.listen(0, "127.0.0.1", resolve));
afterAll(() => void rival.close());
const host = `127.0.0.1:${(rival.address() as AddressInfo).port}`;

const app = appForTests(
  async ({ service }) => {
    const { error } = await service.upload({
      "market.yaml": `
        market: odd
        domain: hotels
        items: { file: items.csv, id: id, name: name, url: url }
        reviews: { file: reviews.csv, item: id, text: text }
        features:
          constructor: { type: numeric, always: true }
          extras: { type: categorical }
          staff: { type: opinion }`,
      "items.csv": Papa.unparse([
        ["id", "name", "url", "constructor", "extras"],
        [ID, MARKUP, "javascript:alert(3)", 10, '["<b>bold</b>", "pool"]'],
        ["__proto__", LONG, "", 12, '["pool"]'],
      ]),
      "reviews.csv": Papa.unparse([
        ["id", "text"],
        [ID, "The staff were lovely &lt;svg onload=alert(4)&gt; and kind"],
        ["__proto__", "The staff were rude, but the pool was good."],
      ]),
    });
    expect(error).toBeNull();
  },
  () => [host],
);

async function expectOnlyText(page: Page) {
  await settled(page);
  expect(await page.getByRole("alert").allTextContents()).toEqual([]);
  expect(await page.locator('main :is(img, [onload], script, a[href^="javascript"])').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
}

test("names, ids, addresses and reviews stay text in every view, and fit a phone", async () => {
  const page = await app.open("/markets/odd", { phone: true });
  await page.getByRole("combobox").fill("img");
  // The list for the empty search shows until the answer comes.
  await expect.poll(() => page.getByRole("option").count(), { timeout: 60_000 }).toBe(1);
  await page.getByRole("option").click();
  await page.reload();
  await heading(page, MARKUP).waitFor();
  expect(new URL(page.url()).searchParams.get("item")).toBe(ID);
  await expectOnlyText(page);

  await card(page, "Closest rivals").getByRole("link", { name: LONG }).click();
  await textOf(card(page, "What reviewers say")).toContain("<svg onload=alert(4)>");
  await textOf(card(page, "Side by side")).toContain("<b>bold</b>");
  await expectOnlyText(page);

  await link(page, "What if").click();
  await page.getByLabel("Constructor, exactly").fill("12");
  await textOf(page.locator(".live")).toContain("+100%");
  await expectOnlyText(page);

  for (const view of ["Reviews", "Brief"]) {
    await link(page, view).click();
    await heading(page, MARKUP).waitFor();
    await expectOnlyText(page);
  }

  await page.goto(`/markets/odd/portfolio?own=${encodeURIComponent(ID)}`);
  await textOf(page.getByRole("rowheader")).toContain(MARKUP);
  await expectOnlyText(page);
});

test("a rival's title and text stay text in a report", async () => {
  const { client } = app.service;
  await client.post("/v1/watches", {
    name: "odd",
    mine: app.sites.ours,
    rivals: [`http://${host}/`],
    delayMs: 0,
    paused: true,
  });
  await runWatch(client, "odd");
  offer = `${MARKUP} ${LONG}`;
  await runWatch(client, "odd");

  const page = await app.open("/watches/odd", { phone: true });
  await link(page, MARKUP).waitFor();
  await textOf(page.locator(".diff").first()).toContain('onerror="alert(1)"');
  await expectOnlyText(page);
  await link(page, "What they say").click();
  await heading(page, "What they say that you don’t").waitFor();
  await expectOnlyText(page);
});
