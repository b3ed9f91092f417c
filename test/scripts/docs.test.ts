import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { generatedPages } from "../../scripts/docs/pages.ts";

const read = (file) => readFileSync(inPackage(file), "utf8");
const prose = (file) => read(file).replace(/^```[\s\S]*?^```/gm, "");
const pagesIn = (folder) =>
  readdirSync(inPackage(folder), { recursive: true }).flatMap((file) =>
    file.endsWith(".md") ? join(folder, file) : [],
  );
const PAGES = ["README.md", "CHANGELOG.md", ...pagesIn("docs"), ...pagesIn("examples")];

const anchorsOf = (file) =>
  [...prose(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("the generated pages are as `npm run docs` makes them", async () => {
  for (const [name, text] of Object.entries(await generatedPages())) expect(read(join("docs", name)), name).toBe(text);
});

test("every link leads to a page and a heading that exist", () => {
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(inPackage(target)) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every path into the source exists", () => {
  const missing = PAGES.flatMap((page) =>
    [...read(page).matchAll(/[` ]((?:lib|scripts|test|functions)\/[a-z\d./-]*[a-z\d/])[`\s]/g)].flatMap(([, path]) =>
      existsSync(inPackage(path)) ? [] : `${page}: ${path}`,
    ),
  );
  expect(missing).toEqual([]);
});
