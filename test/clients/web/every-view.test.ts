import { gzipSync } from "node:zlib";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { TOKENS } from "../../support/service.ts";
import { appForTests, soon, textOf } from "./suite.ts";
import { button, heading, sampleFile, settled } from "./support.ts";

const app = appForTests(({ loadSampleMarket, loadSampleWatch }) =>
  Promise.all([loadSampleMarket(), loadSampleWatch()]),
);

const MARKET_VIEWS = [
  "",
  "?item=harbour-view&km=5",
  "/versus?item=harbour-view",
  "/versus?item=harbour-view&rival=lobster-pot",
  '/what-if?item=harbour-view&set={"price":90}',
  "/reviews?item=harbour-view",
  "/reviews?of=portfolio&from=2025&said=feature%3Dstaff",
  "/brief?item=harbour-view",
  "/portfolio",
  "/overview",
  "/data",
];
const readViews = () => [
  "/",
  ...MARKET_VIEWS.map((view) => `/markets/sample${view}`),
  "/watches",
  ...["", "/unexpected", "/prices", `/compare?ours=${app.sites.ours}`, "/known"].map(
    (view) => `/watches/sample${view}`,
  ),
];
const EDIT_VIEWS = [
  "/new-market",
  "/markets/sample/upload",
  "/markets/sample/settings",
  "/markets/sample/add-reviews",
  "/new-watch",
  "/compare-sites",
  "/watches/sample/settings",
];

async function faultsOf(page: Page) {
  await settled(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const overflow = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  return [
    ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ...(overflow > 0 ? [`scrolls sideways by ${overflow}px`] : []),
    ...(await page.getByRole("alert").allTextContents()),
  ].map((fault) => `${page.url()} ${fault}`);
}

test.each([
  ["a desktop in light colours", {}],
  ["a phone in dark colours", { phone: true, dark: true }],
])(
  "on %s, every view opens by its address, fits the width and passes axe",
  async (_, visitor) => {
    const faults = await faultsOf(await app.open("/", { ...visitor, token: null }));
    const page = await app.open("/", visitor);
    for (const view of [...readViews(), ...EDIT_VIEWS]) {
      await page.goto(view);
      faults.push(...(await faultsOf(page)));
    }
    await page.goto("/new-market");
    await page.getByLabel("Choose files").setInputFiles(["hotels.csv", "reviews.csv"].map(sampleFile));
    await button(page, "Adjust Price").click();
    faults.push(...(await faultsOf(page)));

    await page.goto("/markets/sample");
    await page.getByRole("combobox").fill("h");
    await page.getByRole("option").first().waitFor();
    expect([...faults, ...(await faultsOf(page))]).toEqual([]);
  },
  400_000,
);

test("a read-only token sees every answer, and no control that edits", async () => {
  const EDITS =
    /^(Start a market|Upload|Add reviews|Change the settings|Bring back|Delete|Watch these|Not a rival|Create|Check now|Resume|Pause|Mark as known|Settings$)/;
  async function editsSeenWith(token: string) {
    const page = await app.open("/", { token });
    const seen = new Set<string>();
    for (const view of readViews()) {
      await page.goto(view);
      await settled(page);
      expect(await page.getByRole("alert").count()).toBe(0);
      const controls = page.locator("a, button");
      for (const name of await controls.evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent))) {
        seen.add(EDITS.exec(name ?? "")?.[0] ?? "");
      }
    }
    seen.delete("");
    return { page, seen: [...seen] };
  }
  expect((await editsSeenWith(TOKENS.admin)).seen.length).toBeGreaterThanOrEqual(9);
  const { page, seen } = await editsSeenWith(TOKENS.read);
  expect(seen).toEqual([]);
  for (const view of EDIT_VIEWS) {
    await page.goto(view);
    await heading(page, "Your token can only read").waitFor();
  }
}, 300_000);

describe("signing in", () => {
  test("the link signs in on any path, and leaves no token in the address", async () => {
    const page = await app.open("/markets/sample?item=harbour-view");
    await heading(page, "Harbour View Hotel").waitFor();
    expect(page.url()).toBe(`${app.service.url}/markets/sample?item=harbour-view`);
  });

  test("a wrong token is refused, a right one opens the view that was asked for, and signing out forgets it", async () => {
    const page = await app.open("/watches", { token: null });
    for (const wrong of ["wrong", "“pasted”"]) {
      await page.getByLabel("Access token").fill(wrong);
      await page.keyboard.press("Enter");
      await soon(() => page.getByLabel("Access token").inputValue()).toBe("");
      await textOf(page.getByRole("alert")).toContain("not accepted");
    }
    await page.getByLabel("Access token").fill(` ${TOKENS.admin} `);
    await page.keyboard.press("Enter");
    await heading(page, "Your watches").waitFor();
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
    await page.reload();
    await button(page, "Sign out").click();
    await page.reload();
    await heading(page, "Sign in to Compset").waitFor();
  });
});

test("colours follow the system, until the user chooses", async () => {
  const page = await app.open("/");
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)) < 100);
  await settled(page);
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  await soon(isDark).toBe(true);
  await button(page, "Use light colours").click();
  await page.reload();
  await settled(page);
  expect(await isDark()).toBe(false);
});

test.each(["/", "/markets/sample?item=harbour-view"])("%s loads under 300 KB of gzipped script", async (view) => {
  const page = await app.open(view);
  await settled(page);
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const scripts = loaded.filter((url) => url.endsWith(".js"));
  const sizes = await Promise.all(scripts.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length));
  const total = sizes.reduce((sum, size) => sum + size);
  console.info(`${view}: ${Math.round(total / 1000)} KB of gzipped script`);
  expect(total).toBeLessThan(300_000);
});
