import { expect, test } from "vitest";
import { appForTests, downloaded, soon, textOf } from "./suite.ts";
import { button, card, heading, link } from "./support.ts";

const app = appForTests(({ loadSampleMarket }) => loadSampleMarket());

test("a point of a trend opens its dated sentences, which can be searched", async () => {
  const page = await app.open("/markets/sample/reviews?item=harbour-view&per=quarter");
  await textOf(card(page, "What moved for you")).toMatch(/Cleanliness fell from \d+% to \d+% positive in October 2025/);
  await page
    .getByRole("group", { name: "Cleanliness by quarter" })
    .getByRole("link", { name: /^Q4 2025/ })
    .click();
  const quotes = () => page.getByRole("dialog").locator("blockquote").allInnerTexts();
  await soon(quotes).not.toEqual([]);
  for (const quote of await quotes()) expect(quote).toMatch(/(Oct|Nov|Dec) 2025/);
  await page.getByRole("dialog").getByLabel("Search").fill("mould");
  await soon(async () => [...new Set((await quotes()).map((quote) => quote.includes("mould")))]).toEqual([true]);
  await button(page, "Close").click();
  await soon(() => page.url()).not.toContain("said");
});

test("a period, an owner and its rivals carry over to the brief, which downloads", async () => {
  const page = await app.open("/markets/sample/reviews");
  await link(page, "Tidewater Inns").click();
  await heading(page, "Tidewater Inns").waitFor();
  await link(page, "Use as rival: Quayside Trading").click();
  await page.getByLabel("From", { exact: true }).selectOption("2026");
  await textOf(card(page, "Praise and complaints")).toContain("The period before is September 2025 to December 2025");
  await link(page, "Make the brief").click();
  await textOf(page.locator(".brief .gist")).toContain("Quayside Hotel");
  const file = await downloaded(button(page, "Page"));
  expect(file).toContain("<h1>Tidewater Inns</h1>");
  expect(file).toContain("January 2026 to April 2026");
});
