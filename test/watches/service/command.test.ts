import { once } from "node:events";
import { rm } from "node:fs/promises";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { readReport, runWatch } from "../../../lib/clients/api-client/watch-runs.ts";
import { ensureSampleWatch, startSampleSites } from "../../../lib/clients/command/sample-watch.ts";
import { compset } from "../../support/command.ts";
import { startTestService, TOKENS, temporaryFolder } from "../../support/service.ts";
import { article, newsIn, product, shop, site } from "./world.ts";

async function realService() {
  const service = await startTestService({ allowHosts: ["127.0.0.1"] });
  onTestFinished(() => service.close());
  return service;
}

describe("the watch commands", () => {
  it("add, run, edit and delete a watch", async () => {
    const [service, rival, ours] = await Promise.all([
      realService(),
      site(shop()),
      site({ "/": article("Us", "Plates.") }),
    ]);
    const env = { COMPSET_URL: service.url, COMPSET_TOKEN: TOKENS.admin };
    const watch = (line) => compset(["watch", ...line.split(" ")], { env });
    const json = async (line) => JSON.parse((await watch(`${line} --json`)).stdout);

    expect(await watch("add pots --mine nowhere")).toMatchObject({ status: 2, stdout: "" });
    await watch(`add pots --mine ${ours.url} --rival ${rival.url} --every 6h --delay 0 --exclude /x --exclude /y`);
    expect((await json("run pots")).sites).toMatchObject([{ url: rival.url, state: "ok", pages: 3, changed: [] }]);

    rival.routes["/mug"] = product("mug", 12);
    rival.routes["/about"] = article("About", "Our studio opens on \u001b[2J Fridays.");
    const { stdout } = await watch("run pots");
    expect(stdout).toMatch(/14\.50 → 12\.00 EUR.*\[-Mondays-\]/s);
    expect(stdout).not.toContain("\u001b");

    const edited = await json("edit pots --remove /x --exclude /z --clear mine");
    expect(edited).toMatchObject({ mine: null, rivals: [rival.url], exclude: ["/y", "/z"], every: "6h", delayMs: 0 });
    expect((await watch("delete pots")).status).toBe(0);
    expect(await watch("run pots")).toMatchObject({ status: 1, stderr: 'error: There is no watch called "pots".\n' });
  });
});

it("an alert sent with no service running links to where `serve` listens", async () => {
  const [folder, rival] = await Promise.all([temporaryFolder(), site(shop())]);
  const links = [];
  const hook = createServer(async (request, response) => {
    links.push(JSON.parse(await text(request)).link);
    response.end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => rm(folder, { recursive: true }));
  onTestFinished(() => void hook.close());
  await once(hook, "listening");
  const watch = (line) => compset(["watch", ...line.split(" "), "--data", folder, "--allow-host", "127.0.0.1"]);

  await watch(`add pots --rival ${rival.url} --delay 0 --webhook http://127.0.0.1:${hook.address().port}/`);
  await watch("run pots");
  rival.routes["/mug"] = product("mug", 12);
  await watch("run pots");
  expect(links).toEqual(["http://127.0.0.1:4150/watches/pots/runs/2"]);
});

it("the sample watch has changes once, and none for new ports", async () => {
  const [{ client }, folder] = await Promise.all([realService(), temporaryFolder()]);
  onTestFinished(() => rm(folder, { recursive: true }));
  async function start(use = async () => {}) {
    const sites = await startSampleSites(folder);
    await ensureSampleWatch(client, sites);
    await use();
    await sites.close();
    return sites.rival;
  }

  const rival = await start();
  expect(await start()).toBe(rival);
  expect((await readReport(client, "sample")).run).toMatchObject({
    id: 2,
    counts: { prices: 1, added: 1, removed: 1 },
  });

  const squatter = createServer().listen(new URL(rival).port, "127.0.0.1");
  onTestFinished(() => squatter.close());
  await once(squatter, "listening");
  await start(async () => {
    const report = await runWatch(client, "sample");
    expect([report.sites[0].state, newsIn(report)]).toEqual(["ok", {}]);
  });
});
