import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { inPackage } from "../../../lib/platform/package-root.ts";
import { compset } from "../../support/command.ts";
import { startMailServer } from "../../support/mail-server.ts";
import { PAPER_MARKET } from "../../support/markets.ts";
import { startTestService, type TestService, TOKENS, temporaryFolder } from "../../support/service.ts";
import { site } from "../../watches/service/world.ts";

let service: TestService;
let env: Record<string, string>;
beforeAll(async () => {
  service = await startTestService({ allowHosts: ["127.0.0.1"] });
  env = { COMPSET_URL: service.url, COMPSET_TOKEN: TOKENS.admin, TZ: "Europe/Paris" };
});
afterAll(() => service.close());

const run = (line: string) => compset(line.split(" "), { env });

it("sets chats, a digest and a brief, in this computer's time zone until another is named", async () => {
  const [hook] = await Promise.all([site({ "*": "ok" }), service.upload(PAPER_MARKET, "paper")]);
  const targets = `--teams ${hook.url}teams --discord ${hook.url}discord --email desk@example.com`;
  const added = await run(
    `watch add w --follow paper --item Hilton ${targets} --digest weekly --send-on Fri --send-at 9:30`,
  );
  expect(added.stdout).toMatch(/Digest +every Friday at 09:30 \(Europe\/Paris\).*COMPSET_SMTP_URL/s);
  const edited = await run("watch edit w --digest off --brief monthly --time-zone Asia/Tokyo");
  expect(edited.stdout).toMatch(/Brief +on the 1st of each month at 09:30 \(Asia\/Tokyo\)/);
  expect(edited.stdout).not.toContain("Digest");
  expect(await run("watch edit w --time-zone Tokyo")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Europe/London"),
  });
  await run("watch test w");
  expect(hook.asked().sort()).toEqual(["/discord?wait=true", "/teams"]);
});

it("sends e-mail from its own bundle", async () => {
  const [server, cwd] = await Promise.all([startMailServer(), temporaryFolder()]);
  onTestFinished(() => rm(cwd, { recursive: true }));
  const options = { cwd, env: { COMPSET_SMTP_URL: server.url } };
  await compset("watch add w --rival https://shop.test --paused --email desk@example.com".split(" "), options);
  expect(await compset(["watch", "test", "w"], options)).toMatchObject({ status: 0 });
  expect(server.received).toMatchObject([{ to: ["desk@example.com"] }]);
});

it("cancels a job on Ctrl-C, or by its id", async () => {
  const silent = await site({ "*": () => {} });
  const command = [inPackage("dist", "bin", "compset.js"), "compare", silent.url, `${silent.url}theirs`];
  const child = spawn(process.execPath, command, { env });
  await once(child.stderr, "data");
  child.kill("SIGINT");
  const [said, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect([status, said]).toEqual([1, expect.stringContaining("cancelled")]);

  const { id } = await service.client.post("/v1/comparisons", { ours: silent.url, theirs: silent.url });
  expect((await run(`jobs cancel ${id}`)).stdout).toBe(`Cancelled ${id}.\n`);
  expect((await run("jobs")).stdout.match(/compare-sites +cancelled/g)).toHaveLength(2);
});
