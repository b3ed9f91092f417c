import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { request } from "undici";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startTestService, type TestService, TOKENS } from "../../support/service.ts";
import { site } from "../../watches/service/world.ts";

const LIMIT_SECONDS = 8;

let service: TestService;
beforeAll(async () => {
  service = await startTestService({ stays: true, allowHosts: ["127.0.0.1"], timeoutSeconds: LIMIT_SECONDS });
  // Run from source, a worker may take longer to start than this limit allows.
  while (!(await service.client.get("/v1/openapi.json").catch(() => {})));
}, 90_000);
afterAll(() => service.close());

it("cuts a slow request off at the limit and ends its work, while the others are answered", async () => {
  const { client } = service;
  const hook = await site({});
  const reached = new Promise((resolve) => {
    hook.routes["*"] = (_, response) => resolve({ hungUp: once(response, "close") });
  });
  const alerts = [{ type: "slack", url: hook.url }];
  await client.post("/v1/watches", { name: "w", rivals: [hook.url], paused: true, alerts });

  const order = [];
  const slow = client.post("/v1/watches/w/test-alert").catch(({ problem }) => order.push(problem.code));
  const { hungUp } = await reached;
  await Promise.all(Array.from({ length: 20 }, () => client.get("/v1/watches/w/known")));
  order.push("answered");
  await Promise.all([slow, hungUp]);
  expect(order).toEqual(["answered", "timeout"]);
  expect(await client.get("/v1/watches/w")).toMatchObject({ name: "w" });
  // Work that went on would have ended at the hook's own limit, with a second line in the log.
  const lines = (await readFile(service.layout.log, "utf8")).split("\n").filter((line) => line.includes("test-alert"));
  expect(lines).toEqual([expect.stringContaining("A request was cut off")]);
});

it.each([
  ["/v1/openapi.json", "br, gzip", "gzip"],
  ["/v1/openapi.json", "gzip;q=0", undefined],
  ["/v1/openapi.json", "", undefined],
  ["/v1/me", "gzip", undefined],
])("answers %s, to a client that takes '%s', with the encoding %s", async (path, accepted, encoding) => {
  const asking = { headers: { authorization: `Bearer ${TOKENS.read}`, "accept-encoding": accepted } };
  const { headers, body } = await request(service.url + path, asking);
  const bytes = Buffer.from(await body.arrayBuffer());
  expect(headers["content-encoding"]).toBe(encoding);
  expect(JSON.parse(String(encoding ? gunzipSync(bytes) : bytes))).toEqual(await service.reader.get(path));
});
