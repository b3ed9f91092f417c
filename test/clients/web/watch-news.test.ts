import { expect, test } from "vitest";
import { runWatch } from "../../../lib/clients/api-client/watch-runs.ts";
import { article, product, site } from "../../watches/service/world.ts";
import { appForTests, soon, textOf } from "./suite.ts";
import { button, card, link } from "./support.ts";

const app = appForTests(
  async () => {},
  () => ["127.0.0.1"],
);

const ask = (name) => app.service.client.get(`/v1/watches/${name}`);
const run = (name) => runWatch(app.service.client, name);
const add = (name, settings) => app.service.client.post("/v1/watches", { name, delayMs: 0, paused: true, ...settings });
const edit = (name, body) => app.service.client.request("PATCH", `/v1/watches/${name}`, { body });

/** A made-up pottery. */
function pottery(name, { price = 10, about = "We throw plates.", footer = "Help" } = {}) {
  const framed = (html) => `${html.replace("</title>", ` | ${name}</title>`)}<footer>${footer}</footer>`;
  return {
    "/": framed(article("Home", `Plates and bowls, by ${name}.`, "/mug", "/about")),
    "/mug": framed(product("mug", price)),
    "/about": framed(article("About", about)),
  };
}

async function saved(page) {
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === "PATCH"),
    button(page, "Save").click(),
  ]);
  await soon(() => button(page, "Save").isEnabled()).toBe(true);
}

test("a report leads with its news, names each site alike everywhere, and says what could not be checked", async () => {
  const [ours, north, south, west] = await Promise.all(
    ["Ours", "North", "South", "West"].map((name) => site(pottery(name))),
  );
  await add("news", { mine: ours.url, rivals: [north.url, south.url, west.url] });
  await run("news");
  south.routes = pottery("South", { price: 8 });
  north.routes = { ...pottery("North"), "/mug": { status: 404 } };
  await run("news");
  south.routes = pottery("South", { price: 9, about: "We throw plates. Raku, raku.", footer: "Support" });
  ours.routes = west.routes = { "*": { status: 403 } };
  await run("news");

  const page = await app.open("/watches/news");
  await textOf(card(page, "In short")).toMatch(/^South raised the price of "mug" from 8 to 9 EUR/);
  await textOf(card(page, "South")).toMatch(/10% below your €10[\s\S]*Edits[\s\S]*Menus and footers: 1 edit$/i);
  await textOf(card(page, "Could not be checked")).toMatch(/Your own site[\s\S]*403[\s\S]*West[\s\S]*as of/);
  expect(await card(page, "No changes found elsewhere").getByRole("link").allInnerTexts()).toEqual(["North"]);

  const started = page.getByRole("link", { name: /South has started saying/ });
  const count = async () => Number(/(\d+) thing/.exec(await started.innerText())[1]);
  const before = await count();
  await started.click();
  await card(page, "Words").getByLabel("Mark as known: raku", { exact: true }).click();
  await page.getByText("will not be reported again").waitFor();
  await link(page, "What changed").click();
  await soon(async () => ((await started.count()) > 0 ? count() : 0)).toBe(before - 1);

  await link(page, "Prices").click();
  const offer = (name) => card(page, "mug").filter({ hasText: name });
  await textOf(offer("South")).toMatch(/\+13% on \d/);
  await textOf(offer("West")).toContain("As of");
  await textOf(offer("North")).toContain("No longer listed");
  expect(await offer("North").innerText()).not.toContain("Unchanged");

  await link(page, "Compare pages").click();
  await page.getByRole("combobox", { name: "Find a page of yours" }).fill("about");
  await page.getByRole("option", { name: /about/ }).click();
  const theirs = async () =>
    [
      ...new Set(
        (await page.locator(".page-pair > :first-child a").allInnerTexts()).map((title) => title.split(" | ")[1]),
      ),
    ].sort();
  await soon(theirs).toEqual(["North", "South", "West"]);
  await page.getByLabel("Rival", { exact: true }).selectOption("West");
  await soon(theirs).toEqual(["West"]);
});

test("a followed item's own site can be compared, and its watch edited once the market is gone", async () => {
  const [ours, theirs] = await Promise.all(["Ours", "North"].map((name) => site(pottery(name))));
  await app.service.upload({
    "market.yaml":
      "market: pots\nitems: { file: pots.csv, id: id, url: site }\nsegments: { file: needs.csv }\nfeatures: { price: { type: numeric, better: lower, range: [0, 20] } }\n",
    "pots.csv": `id,price,site\na,10,${ours.url}\nb,11,${theirs.url}\n`,
    "needs.csv": "needs,customers\nprice,10\n",
  });
  await add("followed", { follow: { market: "pots", items: ["a"] } });
  await run("followed");
  const page = await app.open("/watches/followed/compare");
  await page.getByRole("combobox", { name: "Find a page of yours" }).waitFor();

  await app.service.client.request("DELETE", "/v1/markets/pots");
  await link(page, "Settings").click();
  await page.getByLabel("Your rivals’ sites").fill(theirs.url);
  await saved(page);
  expect(await ask("followed")).toMatchObject({ rivals: [theirs.url], follow: { market: "pots" } });
  await button(page, "Stop following").click();
  await saved(page);
  expect((await ask("followed")).follow).toBeNull();
});

test("a new watch takes its name and URLs as typed, and a double click keeps its secret", async () => {
  const [north, south] = await Promise.all(["North", "South"].map((name) => site(pottery(name))));
  const page = await app.open("/new-watch");
  await page.getByLabel("Your rivals’ sites").fill(`${north.url} ${south.url}`);
  const name = page.getByLabel("Name of the watch");
  await name.fill("Two pots!");
  await name.press("Home");
  await name.pressSequentially("My ");
  expect(await name.inputValue()).toBe("My Two pots!");
  await button(page, "Add Webhook").click();
  await page.getByLabel("Webhook URL", { exact: true }).fill(`${north.url}hook`);
  await page.getByText("Which pages to read").click();
  await page.getByLabel("Seconds between pages").fill("0");
  await button(page, "Create the watch").evaluate((element: HTMLElement) => [element.click(), element.click()]);
  await textOf(page.locator("code")).toMatch(/^whsec_/);
  expect((await ask("my-two-pots")).rivals).toEqual([north.url, south.url]);
  await app.service.idle();
});

test("settings lose neither a secret, nor an emptied limit, nor another person's edit", async () => {
  await add("shared", { rivals: ["http://127.0.0.1:9/"], maxPages: 5 });
  const page = await app.open("/watches/shared/settings");
  await button(page, "Add Webhook").click();
  await page.getByLabel("Webhook URL", { exact: true }).fill("http://127.0.0.1:9/hook");
  await saved(page);
  const secret = await page.locator("code.secret").innerText();

  await page.getByText("Which pages to read").click();
  await page.getByLabel("Most pages of one site").fill("");
  await edit("shared", { every: "6h" });
  await saved(page);
  await textOf(page.getByRole("alert")).toContain("Somebody else changed");
  expect(await ask("shared")).toMatchObject({ every: "6h", maxPages: 5 });
  await button(page, "Keep my changes on top of theirs").click();
  await soon(() => ask("shared")).toMatchObject({ every: "6h", maxPages: 10_000, alerts: [{ type: "webhook" }] });
  expect(await page.locator("code.secret").innerText()).toBe(secret);
});

test("unsaved settings outlast another tab, and a test reaches a target that is not saved yet", async () => {
  const hook = await site({ "*": "ok" });
  await add("draft", { rivals: [hook.url] });
  const page = await app.open("/watches/draft/settings");
  await button(page, "Add Webhook").click();
  await page.getByLabel("Webhook URL", { exact: true }).fill(hook.url);
  await link(page, "Known").click();
  await link(page, "Settings").click();
  await button(page, "Save and send a test").click();
  await textOf(card(page, "Do the alerts arrive?")).toContain("Sent");
  expect([await page.locator("code.secret").count(), await page.locator(".toast").count()]).toEqual([1, 0]);
});

test("a report shows what was not seen and what was set aside, and those edits can be asked for", async () => {
  let visits = 1000;
  const home = () => `${article("Home", "Plates.", "/prices")}<p>Visitor ${visits++}</p>`;
  const rival = await site({ "/": home, "/prices": { status: 501 } });
  await add("blind", { rivals: [rival.url] });
  await run("blind");
  await run("blind");
  const page = await app.open("/watches/blind");
  await textOf(card(page, "Could not be checked in full")).toMatch(/Not seen: 1 page.*\/prices.*It answered 501/s);
  await page.getByText("Set aside: 1 edit").click();
  await button(page, "Tell me of these").click();
  await soon(() => ask("blind")).toMatchObject({ alsoReport: ["churn"] });
});

test("two sites are compared once, and the result survives a reload and leads to a watch", async () => {
  const ours = await site({ "/": article("Ours", "We throw plates.") });
  const theirs = await site({ "/": article("Theirs", "We throw plates, and teach raku.") });
  const page = await app.open("/watches");
  await link(page, "Compare two sites").click();
  await page.getByLabel("Your site").fill(ours.url);
  await page.getByLabel("Their site").fill(theirs.url);
  await button(page, "Compare").click();
  await page.waitForURL(/job=/);
  await page.reload();
  await textOf(card(page, "Words")).toContain("raku");
  await link(page, "Watch this rival").click();
  expect(await page.getByLabel("Your rivals’ sites").inputValue()).toBe(theirs.url);
});
