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
  await page.getByRole("dialog").getByLabel("Only these very words").check();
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

test("the rivals and the period outlast other tabs, and the last rival stays away", async () => {
  const page = await app.open("/markets/sample/reviews?item=harbour-view&vs=quayside&last=12");
  for (const tab of ["Competitors", "Portfolio", "Brief"]) await link(page, tab).click();
  await textOf(page.locator(".brief header")).toMatch(/May 2025 to April 2026.*Quayside Hotel at/s);
  await button(page, "Leave out Quayside Hotel").click();
  await textOf(page.locator(".brief .caution")).toContain("There is no rival to compare with");
});

test("the brief prints on white in the dark theme, and its tables fit a phone", async () => {
  const page = await app.open("/markets/sample/brief?item=harbour-view", { dark: true, phone: true });
  const sheet = page.locator(".sheet").first();
  expect(await sheet.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await page.emulateMedia({ media: "print" });
  const paper = await page.locator(".brief").evaluate((brief) => getComputedStyle(brief).backgroundColor);
  expect(paper).toBe("rgb(255, 255, 255)");
});
