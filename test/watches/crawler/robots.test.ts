import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesPath } from "../../../lib/watches/crawler/path-pattern.ts";
import { parseRobots, robotsAllow } from "../../../lib/watches/crawler/robots.ts";

const parse = (text) => parseRobots(Buffer.from(text), "Compset");

test.each([
  ["a byte-order mark", "\uFEFFUser-agent: *\nDisallow: /a", "/a", false],
  ["carriage returns alone", "User-agent: *\rDisallow: /a\r", "/a", false],
  ["our own group over the general one", "User-agent: *\nDisallow: /\nUser-agent: compset/2\nDisallow:", "/a", true],
  ["two groups for us", "User-agent: Compset\nDisallow: /b\nUser-agent: Compset\nDisallow: /a", "/a", false],
  ["a shared group", "User-agent: Compset\n\nUser-agent: Other\nDisallow: /a", "/a", false],
  ["a longer name as another robot's", "User-agent: CompsetPro\nDisallow: /", "/a", true],
  ["the longest rule", "User-agent: *\nAllow: /a\nDisallow: /a/b", "/a/b", false],
  ["allow on a tie", "User-agent: *\nDisallow: /a\nAllow: /a", "/a", true],
  ["a comment", "User-agent: * # all\nDisallow: /a # private", "/a", false],
  ["a query", "User-agent: *\nDisallow: /*?sort=", "/a?sort=1", false],
  ["a letter outside ASCII", "User-agent: *\nDisallow: /voilà", "/voil%C3%A0", false],
  ["escapes in either case", "User-agent: *\nDisallow: /voil%c3%a0", "/voil%C3%A0", false],
  ["a ban with a needless escape", "User-agent: *\nDisallow: /%7Eshop", "/~shop", false],
])("robots.txt: reads %s", (_, text, path, isAllowed) => {
  expect(robotsAllow(parse(text), path)).toBe(isAllowed);
});

test("the delay is our group's, and sitemaps are everyone's", () => {
  const text = "User-agent: Other\nCrawl-delay: 9\nDisallow:\nSitemap: /map.xml\nUser-agent: *\nCrawl-delay: 0.5";
  expect(parse(text)).toMatchObject({ delayMs: 500, sitemaps: ["/map.xml"] });
});

test.each([
  ["another robot's, just above ours", "User-agent: Other\nCrawl-delay: 3600\n\nUser-agent: *\nDisallow: /a", 0],
  ["another robot's, just below ours", "User-agent: *\nCrawl-delay: 2\nUser-agent: Other\nCrawl-delay: 3600", 2000],
  ["everyone's, where we have a group", "User-agent: *\nCrawl-delay: 9\nUser-agent: Compset\nDisallow: /a", 0],
  ["one that we share", "User-agent: Compset\nUser-agent: Other\nDisallow: /a\nCrawl-delay: 3", 3000],
])("robots.txt: tells whose delay it is: %s", (_, text, delayMs) => {
  expect(parse(text).delayMs).toBe(delayMs);
});

test("a pattern matches as its regular expression would", () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  fc.assert(
    fc.property(text("a", "/", "*"), fc.constantFrom("", "$"), text("a", "/"), (pattern, end, path) => {
      expect(matchesPath(pattern + end, path)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}${end}`).test(path));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
