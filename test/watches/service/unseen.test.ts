import { expect, test } from "vitest";
import { page } from "../crawler/site.ts";
import { site, World } from "./world.ts";

async function watched(routes, settings = {}) {
  const [world, rival, hook] = [new World(), await site(routes), await site({ "*": "ok" })];
  await world.add({ rivals: [rival.url], alerts: [{ type: "webhook", url: hook.url }], ...settings });
  return { world, rival, alerts: () => hook.requests.map(({ body }) => JSON.parse(body)) };
}

test.each([
  ["/prices", { status: 501 }, "answered 501"],
  ["/prices.pdf", "%PDF-1.4 and no more", "is a damaged PDF"],
  ["/prices", "<div id=app></div><script src=/app.js></script>", "could not be rendered"],
])("a page that cannot be seen heads the report, and alerts once when that lasts (%#)", async (path, answer, why) => {
  const { world, rival, alerts } = await watched(
    { "/": page("Home", path), [path]: answer },
    { browser: "never", alertOn: ["prices"] },
  );
  await world.run();
  const { summary, run, sites } = await world.run();
  expect(summary).toEqual([expect.stringContaining(why), expect.stringContaining("the 1 page compared had no change")]);
  expect(run.headlines).toEqual([summary[0]]);
  expect(sites).toMatchObject([{ state: "partial", compared: 1, unseen: [{ url: new URL(path, rival.url).href }] }]);
  expect(alerts()).toEqual([]);
  await world.run();
  await world.run();
  expect(alerts().map((alert) => JSON.stringify(alert.summary))).toEqual([expect.stringContaining(why)]);

  rival.routes[path] = "<h1>Prices</h1><p>Mug £8</p><p>Jug £20</p>";
  await world.run();
  expect(alerts()).toHaveLength(1);
});

test("a page that robots.txt has always barred is named, and never alerts", async () => {
  const { world, alerts } = await watched({
    "/": page("Home", "/cart"),
    "/robots.txt": "User-agent: *\nDisallow: /cart",
  });
  for (const _ of [1, 2, 3]) await world.run();
  const { summary, sites } = await world.run();
  expect(summary).toEqual([expect.stringMatching(/the 1 page compared had no change.*robots.txt does not allow/)]);
  expect([sites[0].state, alerts()]).toEqual(["ok", []]);
});

test("edits that were set aside can be read, and asked for", async () => {
  let visits = 1000;
  const { world, alerts } = await watched({ "/": () => `${page("Home")}<p>Visitor ${visits++}</p>` });
  await world.run();
  const { summary, sites } = await world.run();
  expect(summary).toEqual([expect.stringMatching(/^Nothing changed/)]);
  expect(sites[0].setAside).toMatchObject([
    { reason: "churn", count: 1, edits: [{ diff: [{ text: "Visitor " }, { text: "1000" }, { text: "1002" }] }] },
  ]);

  await world.edit({ alsoReport: ["churn"] });
  expect((await world.run()).sites).toMatchObject([{ setAside: [], changed: [{ added: ["Visitor 1004"] }] }]);
  expect(alerts()).toHaveLength(1);
});
