import fc from "fast-check";
import { expect, it } from "vitest";
import { noChanges } from "../../../lib/watches/pages/report.ts";
import { joinReport, splitReport } from "../../../lib/watches/service/reports/report-pages.ts";
import { article, site, World } from "./world.ts";

it("a report comes out of its pages as it went in", () => {
  const texts = fc.array(fc.string({ maxLength: 80 }));
  const lists = fc.record({
    added: texts,
    changed: texts,
    unexpected: fc.record({ terms: texts, pages: texts, links: texts }),
  });
  const following = fc.option(fc.record({ items: texts, values: texts }), { nil: undefined });
  const property = fc.property(
    fc.array(lists),
    following,
    fc.integer({ min: 1, max: 2000 }),
    (sites, following, bytes) => {
      const whole = { following, sites: sites.map((site, at) => ({ url: `site ${at}`, ...noChanges(), ...site })) };
      expect(joinReport(splitReport(whole, bytes))).toEqual(whole);
    },
  );
  fc.assert(property, { seed: 1 });
});

it("a report larger than a reply is read whole, and only an edit of megabytes is clipped", async () => {
  const paths = ["/a", "/b", "/c", "/d", "/e", "/huge"];
  const pages = (text) =>
    Object.fromEntries(paths.map((path) => [path, article(path, `Notes on ${path}.</p><p>${text(path)}`)]));
  const [world, rival] = await Promise.all([
    new World(),
    site({ "/": article("Notes", "All notes.", ...paths), ...pages(() => "") }),
  ]);
  await world.add({ rivals: [rival.url] });
  await world.run();
  const long = (path) => `${path.slice(1).repeat(50)} `.repeat(12_000).trim();
  Object.assign(rival.routes, pages(long));
  const { changed } = (await world.run()).sites[0];
  expect(
    changed
      .toSorted((a, b) => a.url.localeCompare(b.url))
      .map(({ added, clipped }, at) => clipped ?? added[0] === long(paths[at])),
  ).not.toContain(false);
  expect(changed.filter(({ clipped }) => clipped).map(({ url }) => url)).toEqual([`${rival.url}huge`]);
  expect(JSON.stringify(changed).length).toBeGreaterThan(5_000_000);
});
