import { expect, it } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { compset } from "../support/command.ts";

it("measures a crawl of plain pages, of which none is rendered", async () => {
  const command = [process.execPath, "--import", "tsx", inPackage("scripts", "bench", "crawl.ts")];
  const { stdout, stderr } = await compset(["--pages", "5", "--rendered", "0"], { command });
  expect(stderr).toBe("");
  expect(stdout).toMatch(/'auto'\s*│ 5\s*│ 0\s*│ [1-9]/);
});
