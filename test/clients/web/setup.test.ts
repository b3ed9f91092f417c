import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { parseMarketFile } from "../../../lib/markets/market-file/index.ts";
import { contentSecurityPolicy } from "../../../lib/platform/web-headers.ts";
import { appForTests, downloaded, textOf } from "./suite.ts";
import { button, card, heading, link, sampleFile } from "./support.ts";

const app = appForTests(({ loadSampleMarket }) => loadSampleMarket());

const TABLES = ["hotels.csv", "reviews.csv"].map(sampleFile);
const hotels = await readFile(TABLES[0], "utf8");
const csv = (name: string, text: string) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

const choose = (page: Page, files: Parameters<Page["setInputFiles"]>[1]) =>
  page.getByLabel("Choose files").setInputFiles(files);
const ready = (page: Page) => heading(page, "Your market is ready").waitFor();
const ask = (route: string) => app.service.client.get(`/v1/markets/${route}`);

test("two dropped files become a form, whose edits outlive a reload and reach the market", async () => {
  const page = await app.open("/");
  await link(page, "Start a market").click();
  const contents = [
    ["b.csv", await readFile(TABLES[1], "utf8")],
    ["a.csv", hotels],
  ];
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([text], name));
    return transfer;
  }, contents);
  await card(page, "Drop your files here").dispatchEvent("drop", { dataTransfer });
  await button(page, "Continue").click();

  await page.getByLabel("Name of the market").fill("My Town");
  await page.getByRole("checkbox", { name: /^Staff/ }).uncheck();
  await button(page, "Adjust Price").click();
  await page.getByLabel("An owner cannot change it").check();
  await page.getByLabel("Mine are those whose").selectOption("owner");
  await page.getByLabel("Is", { exact: true }).fill("Tidewater Inns");
  await page.reload();
  const saved = parseMarketFile(Buffer.from(await downloaded(button(page, "Download the market file"))), "market.yaml");
  expect(saved).toMatchObject({ market: "my-town", features: { price: { fixed: true } } });

  await button(page, "Upload and build").click();
  await textOf(page.getByRole("alert")).toBe("Choose a.csv and b.csv first.");
  await page.getByLabel("Choose: Items").setInputFiles(TABLES[0]);
  await page.getByLabel("Choose: Reviews").setInputFiles(TABLES[1]);
  await button(page, "Upload and build").click();
  await page.getByRole("progressbar").waitFor();
  await ready(page);
  await textOf(page.getByRole("main")).toMatch(/30 rows[\s\S]*221 rows/);
  const { features, portfolio } = await ask("my-town/features");
  expect(features.map(({ name }) => name)).toContain("cleanliness");
  expect(features.map(({ name }) => name)).not.toContain("staff");
  expect(portfolio).toBe(3);
});

test("a fault in new data points to its row and column, and a corrected file replaces the old data", async () => {
  const page = await app.open("/markets/sample/data");
  await link(page, "Upload new data").click();
  await choose(page, [TABLES[1], sampleFile("searches.csv")]);
  await page.getByLabel("Choose: Items").setInputFiles(csv("june.csv", hotels.replace("£124", "ask at the desk")));
  await button(page, "Upload and build").click();
  const row = hotels.split("\n").findIndex((line) => line.includes("£124")) + 1;
  await textOf(page.getByRole("alert")).toMatch(new RegExp(`File\\s+june.csv\\s+Row\\s+${row}\\s+Column\\s+price`));

  await page.getByLabel("Replace: Items").setInputFiles(csv("june.csv", hotels.replace("£124", "£131")));
  await button(page, "Upload and build").click();
  await ready(page);
  await link(page, "See your competitors").click();
  await link(page, "Harbour View Hotel").click();
  await textOf(page.locator(".stats")).toContain("£131");
});

test("a market's settings can be changed with its data, and the rest of them stay", async () => {
  const before = (await ask("sample/definition")).definition;
  const page = await app.open("/markets/sample/upload");
  await choose(page, [...TABLES, sampleFile("searches.csv")]);
  await button(page, "Change the settings first").click();
  await page.getByLabel("No further away than, in km").fill("2.5");
  await button(page, "Upload and build").click();
  await ready(page);
  const { scope, features, portfolio } = (await ask("sample/definition")).definition;
  expect(scope).toEqual({ ...before.scope, near: { ...before.scope.near, km: 2.5 } });
  expect([features, portfolio]).toEqual([before.features, before.portfolio]);
});

test("without reviews, the form asks for a survey and shows its layout", async () => {
  const page = await app.open("/new-market");
  await choose(page, TABLES[0]);
  await button(page, "Continue").click();
  const example = await downloaded(button(page, "An example, with made-up counts"));
  await page.getByLabel("Choose: Searches or survey").setInputFiles(csv("survey.csv", example));
  await button(page, "Upload and build").click();
  await ready(page);
  await textOf(page.getByRole("main")).toContain("survey.csv");
});

test("a market file of one's own replaces no market unasked, and what it builds can be deleted", async () => {
  const page = await app.open("/new-market");
  await choose(page, { name: "broken.yaml", mimeType: "text/yaml", buffer: Buffer.from("items: [") });
  await textOf(page.getByRole("alert")).toContain("broken.yaml");

  const { upload } = await ask("sample");
  await choose(page, [...TABLES, sampleFile("searches.csv"), sampleFile("market.yaml")]);
  await page.getByText("There is already a market called “sample”").waitFor();
  await button(page, "Upload and build").click();
  await page.getByLabel("Name of the market").fill("copy");
  await button(page, "Upload and build").click();
  await ready(page);
  expect((await ask("sample")).upload).toBe(upload);

  await button(page, "Delete this market").click();
  await button(page, "Delete for good").click();
  await link(page, "sample").waitFor();
  await link(page, "copy").waitFor({ state: "detached" });
  await expect(ask("copy")).rejects.toThrow("copy");
});

test("files go to signed addresses on another origin, without the token, and again after a 500", async () => {
  const puts: (string | undefined)[] = [];
  const bucket = createServer((incoming, reply) => {
    const allowed = { "access-control-allow-origin": app.service.url, "access-control-allow-methods": "PUT" };
    const headers = { ...allowed, "access-control-allow-headers": "content-type" };
    if (incoming.method === "OPTIONS") return reply.writeHead(204, headers).end();
    puts.push(incoming.headers.authorization);
    if (puts.length === 1) return incoming.resume().on("end", () => reply.writeHead(500, headers).end());
    const onward = { method: "PUT", headers: { "content-length": incoming.headers["content-length"] } };
    incoming.pipe(
      request(app.service.url + incoming.url, onward, (stored) =>
        stored.pipe(reply.writeHead(stored.statusCode ?? 500, headers)),
      ),
    );
  });
  await new Promise<void>((resolve) => bucket.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void bucket.close());
  const origin = `http://127.0.0.1:${(bucket.address() as AddressInfo).port}`;

  const page = await app.open("/", { mayReach: origin });
  await page.context().grantPermissions(["local-network-access"]);
  await page.route("**/new-market", async (route) => {
    const response = await route.fetch();
    const headers = { ...response.headers(), "content-security-policy": contentSecurityPolicy([origin]) };
    await route.fulfill({ response, headers });
  });
  await page.route("**/uploads", async (route) => {
    const response = await route.fetch();
    const addresses = await response.json();
    for (const file of [addresses.marketFile, ...addresses.files]) {
      const { pathname, search } = new URL(file.url, app.service.url);
      file.url = origin + pathname + search;
    }
    await route.fulfill({ response, json: addresses });
  });
  await page.goto("/new-market");
  await choose(page, [...TABLES, sampleFile("searches.csv"), sampleFile("market.yaml")]);
  await page.getByLabel("Name of the market").fill("afar");
  await button(page, "Upload and build").click();
  await ready(page);
  expect(puts).toEqual(Array(5).fill(undefined));
});
