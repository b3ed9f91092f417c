import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { evaluate as comparisons } from "../../scripts/evaluation/comparisons.ts";
import { evaluate as content } from "../../scripts/evaluation/content.ts";
import { evaluate as sites } from "../../scripts/evaluation/sites.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";
import { article } from "../watches/service/pages.ts";

const TEXTS = ["We fire mugs in a kiln", "They glaze bowls in a kiln"];
let folder = "";

beforeAll(async () => {
  folder = await temporaryFolder();
  const label = (text, at) =>
    JSON.stringify({
      url: "",
      file_id: at,
      _internal: { page_type: { primary: "article" } },
      ground_truth: { main_content: text },
    });
  await writeFiles(folder, {
    "flink-1/index.html": article("Ours", "Plates."),
    "storm-1/index.html": article("Theirs", "Bowls."),
    "storm-2/index.html": article("Theirs", "Bowls and mugs.", "/new.html"),
    "storm-2/new.html": article("Courses", "Learn to glaze."),
    "sites/changes_1_2.json": JSON.stringify({
      added: ["new.html"],
      removed: [],
      derived_page_specific: { "index.html": {} },
    }),
    "pages/content/ground-truth.jsonl.gz": gzipSync(TEXTS.map(label).join("\n")),
    ...Object.fromEntries(
      TEXTS.map((text, at) => [
        `pages/content/html/${at}.html.gz`,
        gzipSync(`<html><body><p>${text}</p><img alt="A pot"></body></html>`),
      ]),
    ),
  });
  for (const name of ["flink-1", "storm-1", "storm-2"]) {
    execFileSync("tar", ["-czf", join(folder, "sites", `${name}.tar.gz`), "-C", join(folder, name), "."]);
  }
});
afterAll(() => rm(folder, { recursive: true }));

const printed = (method) =>
  vi
    .spyOn(console, method)
    .mockClear()
    .mockImplementation(() => {}).mock.calls;

it("judges a watch against a site's history", async () => {
  const lines = printed("log");
  await sites(folder, []);
  expect(lines.join("\n")).toContain("pages added: 1 reported, 1 that a link reaches");
  expect(lines.join("\n")).not.toContain("MISSED");
});

it("scores main content against its labels", async () => {
  const tables = printed("table");
  await content(folder);
  expect(tables[0][0][0]).toMatchObject({ pages: "all (2)", "Compset F1": 1 });
});

it("times the comparisons", async () => {
  const tables = printed("table");
  await comparisons(folder, ["3"]);
  expect(tables[0][0]).toMatchObject([{ "pages a site": 3, "peak MB": expect.any(Number) }]);
});
