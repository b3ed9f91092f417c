import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, it, onTestFinished } from "vitest";
import { serveWebFile } from "../../../lib/hosts/embedded/web-files.ts";
import { inPackage } from "../../../lib/platform/package-root.ts";
import { checkService, targetOf } from "../../../scripts/deploy/check.ts";
import { PAPER_MARKET } from "../../support/markets.ts";
import type { Deployment } from "./deployment.ts";
import { upload } from "./market-journeys.ts";
import { listen } from "./tools.ts";
import { watchWithNews } from "./watch-journeys.ts";

/** The check that ends `npm run deploy`, with a server on loopback in CloudFront's place. */
async function check(aws: Deployment, changes = {}) {
  const web = await listen((request, response) =>
    serveWebFile(response, new URL(request.url, web.url), inPackage("dist", "web")).catch(() => response.end()),
  );
  onTestFinished(web.close);
  const target = await targetOf(aws.stack.outputs(), aws.motoConfig);
  const said = [];
  const checking = checkService({ ...target, url: aws.url, page: web.url, ...changes }, (line) => said.push(line));
  return { checking, said };
}

export function checkJourney(deployed: () => Deployment) {
  it("passes, and leaves nothing that the housekeeper does not take", async () => {
    const aws = deployed();
    const { checking, said } = await check(aws);
    const hasPassed = await aws.deliverDuring(checking);
    expect(said).toEqual(Array(9).fill(expect.stringMatching(/^pass/)));
    expect(hasPassed).toBe(true);
    expect(JSON.stringify([await aws.client.get("/v1/markets"), await aws.client.get("/v1/watches")])).not.toContain(
      "check",
    );
  }, 300_000);

  it("names the function at which an upload is stuck, and its log group", async () => {
    const aws = deployed();
    const { checking, said } = await check(aws, { page: undefined, stepMs: 8000 });
    await aws.deliverDuring(checking, { only: ["uploads"] });
    expect(await checking).toBe(false);
    expect(said[2]).toContain(`Function: mine. Log group: ${aws.lambdas.mine.LoggingConfig.LogGroup}`);
    expect(said).toContainEqual(expect.stringMatching(/^pass +Remove the market/));
    await aws.deliver();
  });
}

export function assistantJourney(deployed: () => Deployment) {
  it("is answered about markets and watches by a function that may only read", async () => {
    const aws = deployed();
    await upload(aws, "asked", PAPER_MARKET);
    const { route } = await watchWithNews(aws, "asked", { follow: { market: "asked", items: ["Hilton"] }, alerts: [] });
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
    const requestInit = { headers: { authorization: `Bearer ${aws.tokens.read}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL("/v1/mcp", aws.url), { requestInit }));
    onTestFinished(() => client.close());
    for (const [name, given, expected] of [
      ["list_markets", {}, '"asked"'],
      ["brief", { market: "asked", item: "hilton" }, "Westin"],
      ["list_watches", {}, '"asked"'],
      ["watch_news", { watch: "asked" }, '"pages":3'],
    ]) {
      expect((await client.callTool({ name, arguments: given })).content[0].text).toContain(expected);
    }
    for (const made of [route, "/v1/markets/asked"]) await aws.client.request("DELETE", made);
  });
}
