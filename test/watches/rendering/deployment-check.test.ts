import { expect, it, onTestFinished, vi } from "vitest";
import { checkService } from "../../../scripts/deploy/check.ts";
import { startTestService, TOKENS } from "../../support/service.ts";

async function check() {
  const { url, close, layout } = await startTestService({ allowHosts: ["127.0.0.1"] });
  onTestFinished(close);
  const said = [];
  const target = { url, token: TOKENS.admin, page: `${url}/`, logOf: () => layout.log };
  return { hasPassed: await checkService(target, (line) => said.push(line)), said };
}

it("passes the embedded service", async () => {
  expect(await check()).toEqual({ hasPassed: true, said: Array(9).fill(expect.stringMatching(/^pass/)) });
});

it("blames the render function when there is no browser", async () => {
  vi.stubEnv("COMPSET_CHROMIUM", "/no/such/browser");
  onTestFinished(() => vi.unstubAllEnvs());
  const { hasPassed, said } = await check();
  expect(hasPassed).toBe(false);
  expect(said.filter((line) => !line.startsWith("pass")).join("\n")).toMatch(/^FAIL +Render.*Function: render\./s);
});
