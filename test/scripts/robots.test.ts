import { rm } from "node:fs/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { evaluate } from "../../scripts/evaluation/robots.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

it("counts the standard robots.txt cases that pass", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const rules = { robots_base64: btoa("User-agent: *\nDisallow: /a"), useragent: "bot" };
  const cases = [
    { ...rules, type: "STANDARD", url: "https://shop.test/a", expected: "DISALLOWED" },
    { ...rules, type: "STANDARD", url: "https://shop.test/b", expected: "ALLOWED" },
    { ...rules, type: "GOOGLE_SPECIFIC", url: "https://shop.test/a", expected: "ALLOWED" },
  ];
  await writeFiles(folder, { "pages/robots-cases.json": JSON.stringify(cases) });
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await evaluate(folder);
  expect(log.mock.calls).toEqual([["2 of 2 standard robots.txt cases pass."]]);
});
