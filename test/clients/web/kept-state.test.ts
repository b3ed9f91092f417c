import { expect, test } from "vitest";
import { TOKENS } from "../../support/service.ts";
import { appForTests, downloaded, soon, textOf } from "./suite.ts";
import { button, card, heading, link, rivalsIn, settled } from "./support.ts";

const app = appForTests(({ loadSampleMarket }) => loadSampleMarket());

const MARKET = "/markets/sample";
const MINE = `${MARKET}?item=harbour-view`;
const CLOSEST = "Closest rivals";
const NARROWED = "within=price%3D10%25";

const ask = (route) => app.service.client.get(`/v1${MARKET}/${route}`);
const holdings = (page) => page.getByRole("rowheader").getByRole("link").allTextContents();

test("a hand-picked portfolio outlives a change of tab, and an item that has gone", async () => {
  const page = await app.open(`${MARKET}/portfolio?own=lobster-pot&own=closed-down&${NARROWED}`);
  await soon(() => holdings(page)).toEqual(["The Lobster Pot"]);
  await textOf(card(page, "Who counts as a rival")).toContain("Price within 10%");
  await page.getByText('The market no longer has "closed-down".').waitFor();
  await button(page, "Take out of the list").click();
  await link(page, "The market").click();
  await link(page, "Portfolio").click();
  await soon(() => holdings(page)).toEqual(["The Lobster Pot"]);
  expect(new URL(page.url()).searchParams.getAll("own")).toEqual(["lobster-pot"]);
});

test("the portfolio's search goes on past the matches that were added", async () => {
  const { items } = await ask("items?limit=9");
  const own = items.slice(0, 8).map(({ id }) => `own=${id}`);
  const page = await app.open(`${MARKET}/portfolio?${own.join("&")}`);
  await page.getByRole("combobox", { name: /^Add one/ }).click();
  await textOf(page.getByRole("listbox").getByRole("option").first()).toContain(items[8].name);
});

test("a what-if outlives a visit to a rival, and is not carried to another item", async () => {
  const page = await app.open(`${MARKET}/what-if?item=harbour-view`);
  await page.getByLabel("Price, exactly").fill("99");
  await card(page, CLOSEST).locator("ol a").first().click();
  await page.getByRole("heading", { name: /versus/ }).waitFor();
  expect(await link(page, "Swap sides").getAttribute("href")).not.toContain("set=");
  await link(page, "What if").click();
  await soon(() => page.getByLabel("Price, exactly").inputValue()).toBe("99");

  await page.getByLabel("Price, exactly").fill("-50");
  await textOf(page.getByRole("alert")).toContain("never below 0");
});

test("a watch follows the list as it is narrowed", async () => {
  const page = await app.open(`${MINE}&${NARROWED}`);
  await settled(page);
  const shown = await rivalsIn(page, CLOSEST);
  await button(page, "Watch these rivals").click();
  await page.getByText(/rivals in sample \(price within 10%\)/).waitFor();
  const name = page.url().split("/").at(-1);
  await app.service.client.poll(`/v1/watches/${name}/runs/1`, ({ state }) => state === "done");
  const { following } = await app.service.client.get(`/v1/watches/${name}/runs/1/report`);
  expect(following.items[0].rivals.slice(0, 5).map((rival) => rival.name)).toEqual(shown);

  await page.goto(MINE);
  await button(page, "Watch these rivals").waitFor();
});

test("an export and a count of admirers follow the narrowing, and go once the question changes", async () => {
  const page = await app.open(`${MARKET}/overview?format=csv&${NARROWED}&k=50`);
  await textOf(card(page, "Export")).toContain("Price within 10%");
  await button(page, "Prepare the file").click();
  const file = page.getByRole("link", { name: /\.csv/ });
  const rows = (await downloaded(file)).split("\n").filter((row) => row.startsWith("harbour-view,"));
  expect(rows).toHaveLength(
    (await ask(`competitors?item=harbour-view&k=50&by=closest&${NARROWED}`)).competitors.length,
  );
  await page.getByLabel("Rivals for each").selectOption("3");
  await file.waitFor({ state: "detached" });

  await page.goto(MINE);
  await button(page, "Find out").click();
  await page.getByText(/closest rivals of/).waitFor();
  await page.getByRole("switch", { name: "Only comparable hotels" }).click();
  await button(page, "Find out").waitFor();
  expect(await page.getByText(/closest rivals of/).count()).toBe(0);
});

test("versus follows the scope and the chosen customers, and gives only true leads as reasons", async () => {
  const inScope = (await ask("competitors?item=harbour-view&k=50")).competitors.map(({ id }) => id);
  const { competitors } = await ask("competitors?item=harbour-view&k=50&scope=off");
  const outsider = competitors.find(({ id }) => !inScope.includes(id));
  const page = await app.open(`${MARKET}/versus?item=harbour-view&rival=${outsider.id}`);
  await page.getByText(/is left off your lists/).waitFor();
  await page.goto(`${page.url()}&scope=off&needs=breakfast`);
  await textOf(page.getByRole("row", { name: /^Breakfast/ })).toContain("all care");
  expect(await page.getByText(/is left off your lists/).count()).toBe(0);

  // The Lobster Pot is the cheaper.
  await page.goto(`${MARKET}/versus?item=harbour-view&rival=lobster-pot`);
  await textOf(card(page, "Only they can serve")).toContain("Price");
  expect(await card(page, "Only you can serve").innerText()).not.toContain("Price");
});

test("a slow double click strikes out one rival, and a mark for the whole market says so", async () => {
  const page = await app.open(MINE);
  await settled(page);
  const before = await rivalsIn(page, CLOSEST);
  const { x, y } = await card(page, CLOSEST).getByLabel(`Not a rival: ${before[0]}`).boundingBox();
  // Holds the page's time still, so that a busy machine can't stretch the gap between the clicks.
  await page.evaluate(() => Object.defineProperty(Event.prototype, "timeStamp", { get: () => 0 }));
  await page.mouse.click(x + 8, y + 8);
  await soon(async () => (await rivalsIn(page, CLOSEST))[0]).toBe(before[1]);
  await page.mouse.click(x + 8, y + 8);

  await app.service.client.request("PUT", `/v1${MARKET}/not-rivals`, { query: { rival: "dune-lodge" } });
  await page.reload();
  await page.getByRole("listitem").filter({ hasText: "Dune Lodge" }).getByText("for every hotel").waitFor();
  expect((await ask("not-rivals")).notRivals).toHaveLength(2);
});

test("a stale link does not sign a valid user out, and a good one changes the token", async () => {
  const page = await app.open("/");
  await settled(page);
  const refusal = page.waitForResponse((response) => response.status() === 401);
  await page.goto(`${MINE}#token=stale`);
  await refusal;
  await heading(page, "Harbour View Hotel").waitFor();
  await page.goto(`/#token=${TOKENS.read}`);
  await soon(() => page.evaluate(() => localStorage.getItem("compset.token"))).toBe(TOKENS.read);
});

test("a refusal names the field in the page's words", async () => {
  const page = await app.open(`${MINE}&km=-3`);
  await textOf(page.getByRole("alert")).toMatch(/^Distance: /);
});
