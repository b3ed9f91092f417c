import { expect, test } from "vitest";
import { appForTests, downloaded, soon, textOf } from "./suite.ts";
import { button, card, heading, link, rivalsIn, settled } from "./support.ts";

const app = appForTests(({ loadSampleMarket }) => loadSampleMarket());

const MARKET = "/markets/sample";
const MINE = `${MARKET}?item=harbour-view`;
const CLOSEST = "Closest rivals";

const ask = (route: string) => app.service.client.get(`/v1${MARKET}/${route}`);
const names = (items: { name: string }[]) => items.map(({ name }) => name);
const top = async (query: string) => names((await ask(`competitors?item=harbour-view&k=5&${query}`)).competitors);

test("a keyboard alone finds an item, and opens a rival", async () => {
  const page = await app.open("/");
  async function tabTo(name: string) {
    const focused = () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
    for (let presses = 0; presses < 40 && (await focused()) !== name; presses++) await page.keyboard.press("Tab");
    expect(await focused()).toBe(name);
  }
  await settled(page);
  await tabTo("sample");
  await page.keyboard.press("Enter");
  await heading(page, "Which hotel is yours?").waitFor();
  await tabTo("Search 30 hotels by name");
  await page.keyboard.type("harbour v");
  await page.keyboard.press("Enter");
  await heading(page, "Harbour View Hotel").waitFor();
  await settled(page);

  const [, second] = await top("by=closest");
  await tabTo(second);
  await page.keyboard.press("Enter");
  await heading(page, `Harbour View Hotel versus ${second}`).waitFor();
  expect(await page.title()).toContain(second);
});

test("the search follows the arrow keys, and says when nothing matches", async () => {
  const page = await app.open(MARKET);
  const search = page.getByRole("combobox");
  await search.fill("zzzz");
  await page.getByText("Nothing has that name.").waitFor();
  await search.fill("house");
  const expected = names((await ask("items?q=house&limit=8")).items);
  await soon(() => page.getByRole("option").locator("span").allTextContents()).toEqual(expected);
  await search.press("ArrowDown");
  await search.press("Enter");
  await heading(page, expected[1]).waitFor();
});

test("both lists are the service's, set against what is usual, and follow the scope across a reload", async () => {
  const page = await app.open(MINE);
  await soon(() => rivalsIn(page, CLOSEST)).toEqual(await top("by=closest"));
  await soon(() => rivalsIn(page, "Who can take your customers")).toEqual(await top("by=overlap"));
  const [{ why }] = (await ask("competitors?item=harbour-view&by=closest")).competitors;
  await textOf(card(page, CLOSEST)).toContain(why.slice(1));
  await textOf(card(page, "Who can take your customers")).toMatch(/more than \d+% of hotels[\s\S]*A typical hotel/);

  await page.getByRole("switch", { name: "Only comparable hotels" }).click();
  await button(page, "Narrow").click();
  await page.getByLabel("Customers", { exact: true }).selectOption("breakfast");
  await page.getByLabel("Price", { exact: true }).selectOption("Within 10% of yours");
  const narrowed = await top("by=closest&scope=off&needs=breakfast&within=price%3D10%25");
  expect(narrowed).not.toEqual(await top("by=closest"));
  await soon(() => rivalsIn(page, CLOSEST)).toEqual(narrowed);
  await page.reload();
  await soon(() => rivalsIn(page, CLOSEST)).toEqual(narrowed);
  expect(await page.getByRole("switch").isChecked()).toBe(false);
});

test("an item marked as not a rival leaves the list, until that is undone", async () => {
  const before = await top("by=closest");
  const page = await app.open(MINE);
  await card(page, CLOSEST).getByLabel(`Not a rival: ${before[0]}`).click();
  await soon(async () => (await rivalsIn(page, CLOSEST))[0]).toBe(before[1]);
  await button(page, "Undo").click();
  await soon(() => rivalsIn(page, CLOSEST)).toEqual(before);
});

test("the picture is drawn, and a suggestion opens as a what-if with the same gain", async () => {
  const page = await app.open(MINE);
  await settled(page);
  const painted = (canvas: HTMLCanvasElement) =>
    canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  await soon(() => page.getByRole("img", { name: /Price: £124/ }).evaluate(painted)).toBe(true);

  const suggestion = card(page, "What to improve").getByRole("listitem").first();
  const gain = await suggestion.locator("strong").innerText();
  await suggestion.getByRole("link").click();
  await textOf(page.locator(".live")).toContain(gain);
});

test("who counts me as a rival is found by a job", async () => {
  const page = await app.open(MINE);
  await button(page, "Find out").click();
  await textOf(card(page, "Who counts you as a rival")).toMatch(
    /closest rivals of [1-9]\d* hotels[\s\S]*their no\. \d/,
  );
});

test("versus shows values side by side, the groups fought over and reviewers' words", async () => {
  const page = await app.open(`${MARKET}/versus?item=harbour-view&rival=lobster-pot`);
  const price = card(page, "Side by side").getByRole("row", { name: /^Price/ });
  await textOf(price).toMatch(/£124\s+£102\s+\(ahead\)/);
  await textOf(card(page, "Customers you fight over")).toContain("Price up to £150, breakfast");
  const { features } = await ask("versus?item=harbour-view&rival=lobster-pot");
  const [complaint] = features.find(({ feature }) => feature === "comfort").sentences.item.complaints;
  await textOf(card(page, "What reviewers say")).toContain(complaint);
  await link(page, "Swap sides").click();
  await textOf(price).toMatch(/£102\s+\(ahead\)\s+£124/);
});

test("an estimate looks like one", async () => {
  const item = (await ask("items")).items.find(({ estimates }) => estimates.includes("food"));
  const page = await app.open(`${MARKET}?item=${item.id}`);
  await textOf(page.getByRole("row", { name: /^Food/ })).toMatch(/≈ \d+\/100\s+\(estimate\)/);
});

test("sliders and switches move the list, and a reload keeps them", async () => {
  const page = await app.open(`${MARKET}/what-if?item=harbour-view`);
  await page.getByRole("slider", { name: "Price" }).fill("80");
  await page.getByRole("slider", { name: "Price" }).press("ArrowLeft");
  await page.getByRole("slider", { name: "Comfort" }).fill("25");
  await page.getByRole("switch", { name: "Breakfast" }).click();
  await page.getByRole("checkbox", { name: "Pool" }).click();
  const values = { price: 79, comfort: 0.25, breakfast: false, amenities: { add: ["pool"], remove: [] } };
  const question = { item: "harbour-view", by: "closest", values };
  const expected = names((await app.service.client.post(`/v1${MARKET}/competitors`, question)).competitors);
  await soon(() => rivalsIn(page, CLOSEST)).toEqual(expected);
  await soon(() => JSON.parse(new URL(page.url()).searchParams.get("set") ?? "{}")).toEqual(values);

  await page.reload();
  await soon(() => rivalsIn(page, CLOSEST)).toEqual(expected);
  expect(await page.getByLabel("Price, exactly").inputValue()).toBe("79");
  await button(page, "Reset").click();
  await textOf(page.locator(".live")).toContain("No change");
});

test("a what-if can describe an item that does not exist", async () => {
  const page = await app.open(`${MARKET}/what-if`);
  await page.getByLabel("Stars").selectOption("5");
  await page.getByLabel("Price, exactly").fill("250");
  const question = { by: "closest", values: { stars: "5", price: 250 } };
  const { competitors } = await app.service.client.post(`/v1${MARKET}/competitors`, question);
  await soon(() => rivalsIn(page, CLOSEST)).toEqual(names(competitors));
});

test("the portfolio is one table, of the market file's items or of a list of one's own", async () => {
  const page = await app.open(`${MARKET}/portfolio`);
  const listed = () => page.getByRole("rowheader").getByRole("link").allTextContents();
  await soon(listed).toEqual(["Dune Lodge", "Harbour View Hotel", "The Old Customs House"]);
  await textOf(page.getByRole("row", { name: /^Dune Lodge/ })).toMatch(/£89[\s\S]*you are[\s\S]*half are £\d+ to £\d+/);
  await page.getByRole("combobox", { name: "Start another list" }).fill("lobster");
  await page.getByRole("option", { name: /Lobster/ }).click();
  await page.reload();
  await soon(listed).toEqual(["The Lobster Pot"]);
});

test("the market's page gives demand, tiers and a verdict, and an export that outlives a reload", async () => {
  const page = await app.open(`${MARKET}/overview?format=csv`);
  await textOf(card(page, "What customers ask for")).toMatch(/Staff\s+\d+%/);
  await textOf(card(page, "The pecking order")).toMatch(/\d+% of hotels are in the top tier/);
  await textOf(card(page, "Are there enough reviews?")).toMatch(/agree on \d+% of the 10 rivals who serve/);
  await page.getByLabel("Rivals for each").selectOption("3");
  await button(page, "Prepare the file").click();
  await page.waitForURL(/job=/);
  await page.reload();
  const rows = (await downloaded(page.getByRole("link", { name: /\.csv/ }))).split("\n");
  expect(rows.filter((row) => row.startsWith("harbour-view,"))).toHaveLength(3);
});

test("a wrong address and a service that is down are explained, and a retry recovers", async () => {
  const page = await app.open(`${MARKET}?item=nobody`);
  await textOf(page.getByRole("alert")).toContain("nobody");
  await page.goto("/markets/nowhere");
  await textOf(page.getByRole("alert")).toContain("nowhere");
  await page.goto("/no/such/page");
  await heading(page, "There is no such page").waitFor();

  await page.route("**/portfolio?*", (route) => route.abort());
  await page.goto(`${MARKET}/portfolio`);
  await textOf(page.getByRole("alert")).toContain("Compset cannot be reached");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await card(page, "Your 3 hotels").waitFor();
});

test("rivals are plotted around the item, and versus gives each factor", async () => {
  const page = await app.open(MINE);
  const { item, competitors } = await ask("competitors?item=harbour-view&by=closest&k=5");
  const east = ({ place }) => place.lon - item.place.lon;
  const [farthest] = competitors.toSorted((a, b) => Math.abs(east(b)) - Math.abs(east(a)));
  const marker = card(page, "Where they are").getByLabel(`No. ${competitors.indexOf(farthest) + 1} on the plot`);
  expect(Math.sign(await marker.locator("circle").getAttribute("cx"))).toBe(Math.sign(east(farthest)));
  await marker.locator("text").click();
  await heading(page, `Harbour View Hotel versus ${farthest.name}`).waitFor();
  for (const { text } of farthest.likeness) await textOf(card(page, "How close you are")).toContain(text.slice(1));
});

test("a catalogue has closest rivals, invents no customers, and says what reviews would add", async () => {
  await app.service.upload({
    "market.yaml":
      "market: shops\nitems: { file: shops.csv, id: name }\nfeatures: { kind: { type: categorical, always: true } }\n",
    "shops.csv":
      "name,kind\nBright Smile,Dentist\nClean Paws,Pet groomer\nGentle Dental,Dentist\nEngine 4,Fire station\n",
  });
  const page = await app.open("/markets/shops?item=Bright Smile");
  await soon(async () => (await rivalsIn(page, CLOSEST))[0]).toBe("Gentle Dental");
  await textOf(page.locator(".notice")).toMatch(/reviews/i);
  for (const view of ["Competitors", "Versus", "What if", "The market"]) {
    await link(page, view).click();
    await settled(page);
    expect(await page.locator("main").innerText()).not.toMatch(/you can serve|could serve|Customers heard/);
    expect(await page.getByRole("alert").count()).toBe(0);
  }
});

test("the best of three businesses is ahead of all the others, and its likeness has room on a phone", async () => {
  await app.service.upload({
    "market.yaml":
      "market: trades\ndomain: services\nitems: { file: trades.csv, id: name }\nsegments: { file: needs.csv }\nfeatures: { price: { type: numeric, better: lower } }\n",
    "trades.csv": "name,price\nAsh,10\nElm,20\nOak,30\n",
    "needs.csv": "needs,customers\nprice,10\n",
  });
  const page = await app.open("/markets/trades?item=Ash", { phone: true });
  await textOf(page.locator("main")).toMatch(/One of 3 businesses[\s\S]*More than all the other businesses/);
  await page.goto("/markets/trades/versus?item=Ash&rival=Elm");
  const words = await card(page, "How close you are").getByRole("cell").first().boundingBox();
  expect(words.width).toBeGreaterThan(140);
});
