import { readFile } from "node:fs/promises";
import { request } from "node:http";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { httpEvent } from "../../lib/hosts/embedded/events.ts";
import { invoker } from "../../lib/hosts/embedded/invoker.ts";
import { PAPER_MARKET } from "../support/markets.ts";
import { startTestService, type TestService, TOKENS } from "../support/service.ts";

let service: TestService;
let operations: { method: string; path: string; access: string }[];

beforeAll(async () => {
  service = await startTestService();
  const { paths } = await service.client.get("/v1/openapi.json");
  operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path,
      access: operation["x-access"],
    })),
  );
});
afterAll(() => service.close());

const call = (method: string, path: string, token?: string, body?: string) =>
  fetch(service.url + path.replace(/\{\w+\}/g, "none"), {
    method,
    body,
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });

/** fetch does not let a caller choose these headers, or leave `..` in a path. */
const statusOf = (path: string, headers = {}) =>
  new Promise((resolve) => {
    const options = { path, headers: { authorization: `Bearer ${TOKENS.admin}`, ...headers } };
    request(service.url, options, (response) => resolve(response.resume().statusCode)).end();
  });

describe("every route in the OpenAPI document", () => {
  it.each([undefined, "wrong", `${TOKENS.admin}x`])("refuses the token %s", async (token) => {
    expect(operations.length).toBeGreaterThan(30);
    for (const { method, path } of [...operations, { method: "GET", path: "/v1/unknown" }]) {
      const response = await call(method, path, token);
      expect([method, path, response.status]).toEqual([method, path, 401]);
      expect(response.headers.get("content-type")).toBe("application/problem+json");
      expect(await response.json()).toMatchObject({ status: 401, title: "Unauthorized", code: "unauthorized" });
    }
  });

  it("lets the read-only token ask, and change nothing", async () => {
    const asksByPost =
      /\/(competitors|versus|improve\w*|portfolio|exports?|rival-of|comparisons?|briefs|query|cancel)$/;
    for (const { method, path, access } of operations) {
      // A job's id is the key to its result, so only an admin may list them.
      const mayRead =
        (method === "GET" && path !== "/v1/jobs") ||
        path === "/v1/mcp" ||
        (method === "POST" && path.includes("{") && asksByPost.test(path));
      const { status } = await call(method, path, TOKENS.read);
      expect([method, path, access, status === 403]).toEqual([method, path, mayRead ? "read" : "admin", !mayRead]);
      expect(status).toBeLessThan(500);
    }
  });

  it("refers only to schemas that it holds", async () => {
    const document = await service.client.get("/v1/openapi.json");
    const references = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)].map(([, target]) => target);
    const held = Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`);
    expect(references.length).toBeGreaterThan(0);
    expect(references.filter((target) => !held.includes(target))).toEqual([]);
  });
});

describe("a bad request", () => {
  it.each([
    ["GET", "/v1/markets?limt=3", undefined, 400, 'Did you mean "limit"?'],
    ["GET", "/v1/markets?limit=many", undefined, 400, '"limit" in the query'],
    ["GET", "/v1/markets?limit=1&limit=2", undefined, 400, "given twice"],
    ["GET", "/v1/markets/..%2Fother", undefined, 400, "lower-case letters"],
    ["GET", "/v1/markets/%E0", undefined, 400, "percent-escape"],
    ["GET", "/v1/jobs/..%2F..%2Fmarkets", undefined, 400, "not an id"],
    ["GET", "/v1/nothing", undefined, 404, "no such route"],
    ["POST", "/v1/drafts", '{"secret', 400, "not valid JSON"],
    [
      "POST",
      "/v1/drafts",
      JSON.stringify({ items: { name: "big.csv", size: 2 ** 40 } }),
      413,
      "big.csv: A file may hold",
    ],
    ["POST", "/v1/drafts", " ".repeat(2 ** 21), 413, "body may hold 1 MB"],
    ["POST", "/v1/drafts", " ".repeat(2 ** 23), 413, "larger than the API takes"],
  ])("%s %s (%#) gets a problem document that names the cause", async (method, path, body, status, cause) => {
    const response = await call(method, path, TOKENS.admin, body);
    expect(response.status).toBe(status);
    expect((await response.json()).detail).toContain(cause);
  });
});

describe("the local service", () => {
  it("answers no other site's page", async () => {
    const { port } = new URL(service.url);
    expect(await statusOf("/v1/markets", { origin: service.url })).toBe(200);
    expect(await statusOf("/v1/markets", { host: `localhost:${port}` })).toBe(200);
    expect(await statusOf("/v1/markets", { origin: "https://other.example" })).toBe(403);
    expect(await statusOf("/v1/markets", { origin: "null" })).toBe(403);
    expect(await statusOf("/v1/markets", { host: `rebound.example:${port}` })).toBe(403);
    expect(await statusOf("/", { host: `rebound.example:${port}` })).toBe(403);
  });

  it("serves no file from outside the web app's folder", async () => {
    expect(await statusOf("/assets/..%2F..%2Fbin%2Fcompset.js")).toBe(404);
  });

  it("takes a presigned upload only as it was signed", async () => {
    const { items } = await service.client.post("/v1/drafts", { items: { name: "a.csv", size: 3 } });
    const put = async (url: string, body: string) => (await fetch(url, { method: "PUT", body })).status;
    const [payload, signature] = items.url.split("/").pop().split(".");
    const altered = Buffer.from(Buffer.from(payload, "base64url").toString().replace("drafts", "markets")).toString(
      "base64url",
    );
    expect(await put(`${service.url}/files/${altered}.${signature}`, "a,b")).toBe(403);
    expect(await put(items.url, "a,b,c")).toBe(403);
    expect((await fetch(items.url)).status).toBe(403);
    expect(await put(items.url, "a,b")).toBe(200);
  });

  it("logs the caller and the request's id for each write, and no token", async () => {
    await service.upload(PAPER_MARKET);
    const requestId = (await call("DELETE", "/v1/markets/tables", TOKENS.admin)).headers.get("x-request-id") ?? "";
    await expect.poll(() => readFile(service.layout.log, "utf8")).toContain(requestId);
    const log = await readFile(service.layout.log, "utf8");
    const line = JSON.parse(log.split("\n").find((text) => text.includes(requestId)) ?? "");
    expect(line).toMatchObject({
      route: "DELETE /v1/markets/{market}",
      status: 204,
      caller: expect.stringMatching(/^admin:\w{8}$/),
    });
    for (const token of [TOKENS.admin, TOKENS.read, service.token]) expect(log).not.toContain(token);
  });
});

describe("behind a company's own front", () => {
  async function me(settings: object, headers: object, claims?: object) {
    const event = httpEvent(
      { method: "GET", headers },
      new URL("https://api.example/v1/me"),
      { routeKey: "GET /v1/me" },
      Buffer.of(),
    );
    const platform = { ...service.platform, settings: { ...service.platform.settings, ...settings } };
    const authorizer = claims && { jwt: { claims } };
    const reply = await invoker(platform)("markets", {
      ...event,
      requestContext: { ...event.requestContext, authorizer },
    });
    return reply.statusCode === 200 ? JSON.parse(reply.body) : reply.statusCode;
  }
  const withToken = { authorization: `Bearer ${TOKENS.admin}` };

  it("a JWT's claim decides the role, and tokens no longer count", async () => {
    const settings = { jwtAdmin: { claim: "groups", value: "pricing" } };
    expect(await me(settings, {}, { sub: "u1", groups: "[sales pricing]" })).toEqual({ role: "admin", name: "jwt:u1" });
    expect(await me(settings, {}, { sub: "u2", groups: "[pricing-viewers]" })).toEqual({
      role: "read",
      name: "jwt:u2",
    });
    expect(await me(settings, {}, { sub: "u3" })).toEqual({ role: "read", name: "jwt:u3" });
    expect(await me(settings, withToken)).toBe(401);
  });

  it("a request that goes round the web ACL is refused", async () => {
    expect(await me({ originKey: "key" }, withToken)).toBe(403);
    expect(await me({ originKey: "key" }, { ...withToken, "x-compset-origin": "key" })).toMatchObject({
      role: "admin",
    });
  });
});

describe("the read-only token", () => {
  it("may cancel its own jobs, and not the admin's", async () => {
    await service.upload(PAPER_MARKET, "jobs");
    const [admins, own] = await Promise.all(
      [service.client, service.reader].map((one) => one.post("/v1/markets/jobs/exports")),
    );
    await expect(service.reader.post(`/v1/jobs/${admins.id}/cancel`)).rejects.toMatchObject({
      problem: { status: 403 },
    });
    expect(await service.reader.post(`/v1/jobs/${own.id}/cancel`)).toMatchObject({ id: own.id });
  });

  it("is not shown where alerts are mailed to", async () => {
    const alerts = [{ type: "email", address: "boss@firm.example" }];
    await service.client.post("/v1/watches", {
      name: "mailed",
      rivals: ["http://rival.example/"],
      paused: true,
      alerts,
    });
    const shownTo = async (one) => JSON.stringify([await one.get("/v1/watches"), await one.get("/v1/watches/mailed")]);
    expect(await shownTo(service.client)).toContain("boss@firm.example");
    expect(await shownTo(service.reader)).not.toContain("firm.example");
  });
});
