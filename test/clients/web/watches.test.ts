import { expect, test } from "vitest";
import { appForTests, soon, textOf } from "./suite.ts";
import { button, card, heading, link } from "./support.ts";

const app = appForTests(({ loadSampleMarket, loadSampleWatch }) =>
  Promise.all([loadSampleMarket(), loadSampleWatch()]),
);

const ask = (route: string) => app.service.client.get(`/v1/watches/${route}`);

test("an alert's link opens that run, with its prices and word-level edits, and the timeline leads back", async () => {
  const page = await app.open("/watches/sample/runs/2");
  const site = card(page, "Marine Palace");
  await textOf(site).toMatch(/£195 → £169\s+−13%[\s\S]*in stock → sold out[\s\S]*Dog-friendly stays/);
  expect(await site.getByRole("deletion").allTextContents()).toEqual(expect.arrayContaining(["7 days", "ten"]));
  expect(await site.getByRole("insertion").allTextContents()).toEqual(expect.arrayContaining(["24 hours", "eleven"]));

  await page.getByRole("link", { name: /First look/ }).click();
  await page.reload();
  await textOf(card(page, "No changes found")).toContain("This was the first look");
});

test("price history lists every change, and can be searched", async () => {
  const page = await app.open("/watches/sample/prices");
  await card(page, "Classic double").getByText("Every change").click();
  await textOf(card(page, "Classic double").getByRole("list")).toMatch(/£169[\s\S]*£195/);
  await card(page, "Classic double").getByRole("img").waitFor();
  await page.getByLabel("Find a price").fill("balcony");
  await soon(() => page.getByRole("heading", { level: 2 }).allTextContents()).toEqual(["Balcony suite"]);
});

test("a word, an idea, a page and a link can each be marked as known, and unmarked", async () => {
  const page = await app.open("/watches/sample/unexpected");
  const marks = [
    card(page, "Words").getByLabel("Mark as known: spa", { exact: true }),
    card(page, "Pages").getByLabel("Mark as known: seal colony"),
    card(page, "Pages").getByLabel("Mark as known: Weddings | Marine Palace"),
    card(page, "Links").getByLabel("Mark as known: saltmere-paddlers.example"),
  ];
  for (const mark of marks) {
    await mark.click();
    await mark.waitFor({ state: "detached" });
  }
  expect(await ask("sample/known")).toEqual({
    terms: ["spa"],
    concepts: ["colony seal"],
    pages: [`${app.sites.rival}weddings`],
    links: ["saltmere-paddlers.example"],
  });
  await link(page, "Known").click();
  await button(page, "Report spa again").click();
  await soon(async () => (await ask("sample/known")).terms).toEqual([]);
  await link(page, "What they say").click();
  await marks[0].waitFor();
});

test("any page of ours is set beside the rival's closest", async () => {
  const page = await app.open("/watches/sample/compare");
  await page.getByRole("combobox", { name: "Find a page of yours" }).fill("restaurant");
  await page.getByRole("option", { name: /\/restaurant/ }).click();
  await page.reload();
  await textOf(page.locator(".page-pair").first()).toContain("Restaurant and terrace | Marine Palace");
  await page.getByLabel("Mark as known: terrace", { exact: true }).first().waitFor();
});

test("one click watches an item's rivals", async () => {
  const page = await app.open("/markets/sample?item=harbour-view");
  await button(page, "Watch these rivals").click();
  await textOf(card(page, "In the market “sample”")).toContain("The Lobster Pot");
  expect((await ask("rivals-of-harbour-view-hotel")).follow).toMatchObject({
    market: "sample",
    items: ["harbour-view"],
  });
  await page.goBack();
  await link(page, "See their latest moves").waitFor();
});

test("a watch is created, run, paused, edited and deleted", async () => {
  app.sites.showRival("before");
  const page = await app.open("/watches");
  await link(page, "Create a watch").click();
  await page.getByLabel("Your rivals’ sites").fill("not an address");
  await page.getByLabel("Name of the watch").fill("Seafront");
  await button(page, "Create the watch").click();
  await textOf(page.getByRole("alert")).toContain("Give an address");

  await page.getByLabel("Your rivals’ sites").fill(app.sites.rival);
  await button(page, "Add Webhook").click();
  await page.getByLabel("Webhook URL", { exact: true }).fill(`${app.sites.ours}no-such-hook`);
  await page.getByText("Which pages to read").click();
  await page.getByLabel("Seconds between pages").fill("0");
  await button(page, "Create the watch").click();
  await textOf(page.locator("code")).toMatch(/^whsec_/);
  await link(page, "Go to the watch").click();
  await card(page, "No changes found").waitFor();

  app.sites.showRival("after");
  await button(page, "Check now").click();
  await textOf(card(page, "Marine Palace")).toContain("£195 → £169");
  await textOf(card(page, "Alerts")).toContain("Webhook 127.0.0.1");
  await button(page, "Pause").click();
  await button(page, "Resume").waitFor();

  const before = await ask("seafront");
  await link(page, "Settings").click();
  await page.getByLabel("How often").selectOption("Every week");
  await button(page, "Save").click();
  await page.getByText("Saved.").waitFor();
  expect(await ask("seafront")).toEqual({
    ...before,
    every: "1w",
    revision: expect.any(String),
    lastRun: expect.anything(),
  });

  await button(page, "Delete this watch").click();
  await button(page, "Delete for good").click();
  await heading(page, "Your watches").waitFor();
  await expect(ask("seafront")).rejects.toThrow("seafront");
});
