import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { innFiles } from "../../markets/insights/story.ts";
import { compset } from "../../support/command.ts";
import { startTestService, type TestService, TOKENS, temporaryFolder } from "../../support/service.ts";

let service: TestService;
let cwd: string;
beforeAll(async () => {
  [service, cwd] = await Promise.all([startTestService(), temporaryFolder()]);
  await service.upload(innFiles());
});
afterAll(() => Promise.all([service.close(), rm(cwd, { recursive: true })]));

const run = (...args) => compset(args, { cwd, env: { COMPSET_URL: service.url, COMPSET_TOKEN: TOKENS.read } });

it.each([
  ["trend inns Alder --per year", /2025 +120 +120 +3\.5.★.*Cleanliness fell from 90% to 50% positive in January 2025/s],
  ["opinions inns Alder --period 2025", /Cleanliness +120 +60 +1\.50.★ +50% +100% +worse +90% +worse/],
  ["sentences inns --search carpet --limit 1", /The carpet was dirty\. \[Dec 2024 · 3.★ · Alder.*1 of 12 sentences/s],
  ["groups inns", /Ours +2 +240/],
])("prints %s", async (line, expected) => expect((await run(...line.split(" "))).stdout).toMatch(expected));

it("saves a brief as a page and a workbook, and as nothing else", async () => {
  const { stdout } = await run("brief", "inns", "Alder", "--out", "a.html", "--out", "a.xlsx");
  expect(stdout).toContain("1. Find out what happened to cleanliness");
  expect(await readFile(join(cwd, "a.html"), "utf8")).toContain("<h1>Alder</h1>");
  expect(await readFile(join(cwd, "a.xlsx"), "latin1")).toMatch(/^PK/);
  expect(await run("brief", "inns", "--out", "a.pdf")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("print the page"),
  });
});
