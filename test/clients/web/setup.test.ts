import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { parseMarketFile } from "../../../lib/markets/market-file/index.ts";
import { contentSecurityPolicy } from "../../../lib/platform/web-headers.ts";
import { twoCandidates } from "../../markets/draft/tables.ts";
import { appForTests, downloaded, soon, textOf } from "./suite.ts";
import { button, card, heading, link, sampleFile } from "./support.ts";

const app = appForTests(({ loadSampleMarket }) => loadSampleMarket());

const TABLES = ["hotels.csv", "reviews.csv"].map(sampleFile);
const hotels = await readFile(TABLES[0], "utf8");
const csv = (name: string, text: string) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

const choose = (page: Page, files: Parameters<Page["setInputFiles"]>[1]) =>
  page.getByLabel("Choose files").setInputFiles(files);
const ready = (page: Page) => heading(page, "Your market is ready").waitFor();
const ask = (route: string) => app.service.client.get(`/v1/markets/${route}`);

const definitionOf = async (market) => (await ask(`${market}/definition`)).definition;
const reviews = await readFile(TABLES[1], "utf8");
const build = (page) => button(page, "Upload and build").click();

test("dropped files become a form, whose edits outlive a reload and reach the market", async () => {
  const page = await app.open("/");
  await link(page, "Start a market").click();
  const contents = [
    ["b.csv", reviews],
    ["market research.csv", hotels],
  ];
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([text], name));
    return transfer;
  }, contents);
  await card(page, "Drop your files here").dispatchEvent("drop", { dataTransfer });
  await textOf(card(page, "Your files")).toMatch(/b\.csv\s+Reviews[\s\S]*market research\.csv\s+Items/);

  const name = page.getByLabel("Name of the market");
  await name.fill("My Town ");
  expect(await name.inputValue()).toBe("My Town ");
  await page.getByRole("checkbox", { name: /^Staff/ }).uncheck();
  await button(page, "Adjust Price").click();
  await page.getByLabel("Customers prefer").selectOption("More");
  await page.getByLabel("Other words for it in reviews").fill("tariff");
  await page.keyboard.press("Enter");
  await page.getByRole("checkbox", { name: /^Price/ }).uncheck();
  await page.getByLabel("Weight of place").selectOption("Counts double");
  await page.getByLabel("Mine are those whose").selectOption("owner");
  await page.getByLabel("Is", { exact: true }).fill("Tidewater");
  await page.reload();
  await page.getByRole("checkbox", { name: /^Price/ }).check();
  const saved = parseMarketFile(Buffer.from(await downloaded(button(page, "Download the market file"))), "market.yaml");
  expect(saved).toMatchObject({ market: "my-town", features: { price: { better: "higher", words: ["tariff"] } } });
  await expect(ask("my-town")).rejects.toThrow("my-town");

  await build(page);
  await textOf(page.getByRole("alert")).toBe("Choose market research.csv and b.csv first.");
  await choose(
    page,
    contents.map(([file, text]) => csv(file, text)),
  );
  const topic = page.getByLabel("Something else that reviews talk about");
  await topic.fill("CLEANLINESS");
  await topic.press("Enter");
  await topic.fill("gulls");
  await build(page);
  await textOf(page.getByRole("alert")).toContain('No item has owner "Tidewater"');
  await page.getByLabel("Is", { exact: true }).fill("Tidewater Inns");
  await build(page);
  await ready(page);
  const { features, portfolio, factors } = await ask("my-town/features");
  const names = features.map((feature) => feature.name);
  expect(names.filter((one) => /cleanliness|gulls|staff/i.test(one))).toEqual(["cleanliness", "gulls"]);
  expect(factors).toContainEqual(expect.objectContaining({ factor: "place", weight: 2 }));
  expect(portfolio).toBe(3);
});

test("a column that was left out for bad cells returns with the corrected file, and the edits stay", async () => {
  const page = await app.open("/new-market");
  await choose(page, csv("inns.csv", hotels.replace(/£1[23]\d/g, "$& a week or £30 a night")));
  await page.getByLabel("Name of the market").fill("catalogue");
  await page.getByRole("checkbox", { name: /^Stars/ }).uncheck();
  expect(await page.getByRole("checkbox", { name: /^Price/, checked: true }).count()).toBe(0);
  await page.getByLabel("Replace inns.csv").setInputFiles(csv("inns, corrected.csv", hotels));
  await page.getByRole("checkbox", { name: /^Price/, checked: true }).waitFor();
  await build(page);
  await ready(page);
  const { features } = await definitionOf("catalogue");
  expect([features.price.type, features.stars]).toEqual(["numeric", undefined]);

  await link(page, "Add reviews").click();
  await choose(page, [csv("spring.csv", reviews), csv("again.csv", reviews)]);
  await button(page, "Add the reviews").click();
  await ready(page);
  expect((await ask("catalogue")).reviews).toBe((await ask("sample")).reviews);
});

test("a close call is asked, a role is changed above its column, and other files drop the edit", async () => {
  const page = await app.open("/new-market");
  await choose(page, csv("stays.csv", twoCandidates));
  await button(page, "Choose restaurant (4 values)").click();
  await soon(() => page.getByLabel("Role of restaurant").inputValue()).toBe("item");
  await page.getByLabel("Role of hotel").selectOption("The review’s title");
  await page.getByLabel("Name of the market").fill("asked");
  const saved = async () =>
    parseMarketFile(Buffer.from(await downloaded(button(page, "Download the market file"))), "");
  expect((await saved()).reviews).toMatchObject({ item: "restaurant", title: "hotel" });

  const other = twoCandidates.replace(/^[^,]*,/gm, "").replace("restaurant", "shop");
  await page.getByLabel("Replace stays.csv").setInputFiles(csv("later.csv", other));
  await page.getByLabel("Role of shop").waitFor();
  expect((await saved()).reviews).toEqual({ file: "later.csv", item: "shop", text: "text" });
});

test("a first upload that failed keeps its settings, wherever the user goes", async () => {
  const page = await app.open("/new-market");
  await choose(page, TABLES[1]);
  await page.getByLabel("Name of the market").fill("alone");
  await page.getByRole("checkbox", { name: /^Staff/ }).uncheck();
  await page.getByLabel("Leave out reviews before").fill("2999-01-01");
  await build(page);
  await textOf(page.getByRole("alert")).toContain("since");
  await link(page, "Markets").click();
  await link(page, "alone").click();
  await link(page, "Upload new data").click();
  await page.getByLabel("Leave out reviews before").fill("");
  await build(page);
  await ready(page);
  expect(Object.keys((await definitionOf("alone")).features)).not.toContain("staff");
});

test("a fault in new data points to its cell and can be dismissed, and a replaced version comes back", async () => {
  const before = await definitionOf("sample");
  const page = await app.open("/markets/sample/data");
  await link(page, "Upload new data").click();
  await choose(page, csv("june.csv", hotels.replace(/£\d+/g, "ask at the desk")));
  await build(page);
  await textOf(page.getByRole("alert")).toMatch(/File\s+june.csv\s+Row\s+2\s+Column\s+price/);

  await page.getByLabel("Replace june.csv").setInputFiles(csv("june.csv", hotels.replace("£124", "£131")));
  await page.getByRole("alert").waitFor({ state: "detached" });
  await build(page);
  await ready(page);
  expect(await definitionOf("sample")).toEqual({ ...before, items: { ...before.items, file: "june.csv" } });
  const price = async () =>
    (await ask("sample/item?item=harbour-view")).values.find(({ feature }) => feature === "price").text;
  expect(await price()).toBe("£131");

  await app.service.client.post("/v1/markets/sample/uploads", {
    marketFile: { name: "market.yaml", size: 1 },
    files: [],
  });
  await page.reload();
  await button(page, "Cancel the upload").click();
  await ready(page);
  await button(page, "Bring back").first().click();
  await soon(price).toBe("£124");
});

test("settings change without the files, and never over someone else's change", async () => {
  const before = await definitionOf("sample");
  const [mine, theirs] = await Promise.all([1, 2].map(() => app.open("/markets/sample/settings")));
  await button(mine, "Adjust Stars").click();
  await mine.getByLabel("An owner cannot change it").setChecked(!before.features.stars.fixed);
  await button(theirs, "Adjust Price").click();
  await theirs.getByLabel("Read from the column").selectOption("stars");
  await button(theirs, "Save and build").click();
  await ready(theirs);

  await button(mine, "Save and build").click();
  await button(mine, "Put my changes on today’s settings").click();
  await button(mine, "Save and build").click();
  await ready(mine);
  const { price, stars } = before.features;
  const features = {
    ...before.features,
    price: { ...price, column: "stars" },
    stars: { ...stars, fixed: !stars.fixed || undefined },
  };
  expect(await definitionOf("sample")).toEqual({ ...before, features });
});

test("a file in an old encoding is refused until the encoding is named", async () => {
  const page = await app.open("/new-market");
  await choose(page, { name: "inns.csv", mimeType: "text/csv", buffer: Buffer.from(hotels, "latin1") });
  await textOf(page.getByRole("alert")).toContain("not UTF-8");
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await page.getByLabel("Name of the market").fill("western");
  await build(page);
  await ready(page);
  expect((await ask("western/features")).features).toContainEqual(
    expect.objectContaining({ name: "price", unit: "£" }),
  );
});

test("a market file of one's own replaces no market unasked, and what it builds can be deleted", async () => {
  const page = await app.open("/new-market");
  await choose(page, { name: "broken.yaml", mimeType: "text/yaml", buffer: Buffer.from("items: [") });
  await textOf(page.getByRole("alert")).toContain("broken.yaml");
  await button(page, "Remove broken.yaml").click();

  const { upload } = await ask("sample");
  await choose(page, [...TABLES, sampleFile("searches.csv"), sampleFile("market.yaml")]);
  await page.getByText('There is already a market called "sample"').waitFor();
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
