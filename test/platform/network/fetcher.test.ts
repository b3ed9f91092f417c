import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { retryAfterMs } from "../../../lib/platform/network/fetcher.ts";
import { createGuardedFetcher } from "../../../lib/platform/network/guarded-fetcher.ts";
import { crawlToEnd, fetcherFor, redirect, serve, settingsFor } from "../../watches/crawler/site.ts";

const PUBLIC = "93.184.216.34";

describe("the address guard", () => {
  test.each(
    `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.0.0.8 192.0.2.1 192.88.99.1 192.168.0.1
    198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 ::ffff:0:a00:1
    64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:2::1 2001:20::1 2001:db8::1 2002:a00:1:: 3fff::1 5f00::1 fc00::1
    fd12::1 fe80::1 fec0::1 ff02::1`.split(/\s+/),
  )("refuses %s, by name and as a literal", async (address) => {
    const fetcher = fetcherFor(await serve({}), { resolve: async () => [address] });
    for (const host of ["shop.test", address.includes(":") ? `[${address}]` : address]) {
      await expect(fetcher.fetch({ url: `http://${host}/` })).rejects.toMatchObject({ refused: true });
    }
    expect(fetcher.dialled).toEqual([]);
  });

  test.each(["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1.", "①②⑦.0.0.1", "shop.test@127.0.0.1"])(
    "sees through the spelling %s, and says how to allow the host",
    async (host) => {
      const fetcher = fetcherFor(await serve({}));
      await expect(fetcher.fetch({ url: `http://${host}/` })).rejects.toThrow("--allow-host 127.0.0.1");
    },
  );

  test("connects only to the public address among several, after one look-up", async () => {
    const site = await serve({ "/": "hello" });
    const answers = [["10.0.0.1", PUBLIC], ["10.0.0.1"]];
    const fetcher = fetcherFor(site, { resolve: async () => answers.shift() });
    await fetcher.fetch({ url: "http://shop.test/" });
    expect(fetcher.dialled).toEqual([`${PUBLIC}:80`]);
    expect(site.requests[0].headers).toMatchObject({
      host: "shop.test",
      "user-agent": expect.stringMatching(/^Compset\//),
    });
  });

  test("tries each checked address, and leaves the name for the certificate", async () => {
    const targets = [];
    const fetcher = createGuardedFetcher({
      resolve: async () => ["2606:2800:220:1::1", "fe80::1%eth0", PUBLIC],
      connect: async ({ host, hostname, port }) => {
        targets.push([host, hostname, port]);
        throw Object.assign(new Error(), { code: "ECONNREFUSED" });
      },
    });
    await expect(fetcher.fetch({ url: "https://shop.test/" })).rejects.toThrow("shop.test refused the connection.");
    expect(targets).toEqual([
      ["shop.test", PUBLIC, "443"],
      ["shop.test", "2606:2800:220:1::1", "443"],
    ]);
  });

  test.each([
    ["Inside.test", "inside.test:81", true],
    ["inside.test:81", "inside.test:81", true],
    ["inside.test:80", "inside.test", true],
    ["inside.test:80", "inside.test:81", false],
    ["inside.test", "sub.inside.test", false],
    ["10.0.0.1", "inside.test", true],
    ["::1", "[::1]:81", true],
    ["[::1]:82", "[::1]:81", false],
  ])("with %s allowed, %s is reached: %s", async (entry, host, isReached) => {
    const fetcher = fetcherFor(await serve({}), { allowHosts: [entry], resolve: async () => ["10.0.0.1"] });
    await fetcher.fetch({ url: `http://${host}/` }).catch(() => {});
    expect(fetcher.dialled.length > 0).toBe(isReached);
  });

  test("explains an allowed host that is not a host", () => {
    expect(() => createGuardedFetcher({ allowHosts: ["http://localhost/"] })).toThrow("give a host");
  });

  test.each(["/", "/robots.txt", "/sitemap.xml"])("holds at a redirect from %s", async (path) => {
    const site = await serve({ "/": "<p>Hello</p>", [path]: redirect("http://10.0.0.1/secret") });
    const fetcher = fetcherFor(site);
    const { crawl } = await crawlToEnd({ settings: settingsFor(), fetcher });
    expect(new Set(fetcher.dialled)).toEqual(new Set([`${PUBLIC}:80`]));
    expect(crawl.reasons.join()).toContain("10.0.0.1 is not a public address");
  });

  test("fetches nothing but http and https", async () => {
    await expect(fetcherFor(await serve({})).fetch({ url: "ftp://shop.test/" })).rejects.toThrow("Only http");
  });
});

describe("limits", () => {
  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
    ["identity", (bytes) => bytes],
  ])("count the bytes after %s is undone", async (encoding, compress) => {
    const route = (size) => ({ headers: { "content-encoding": encoding }, body: compress(Buffer.alloc(size, "a")) });
    const fetcher = fetcherFor(await serve({ "/fits": route(1000), "/bomb": route(1_000_000) }));
    const get = (path) => fetcher.fetch({ url: `http://shop.test${path}`, maxBytes: 1000 });
    expect(await get("/bomb")).toMatchObject({ truncated: true, body: Buffer.alloc(1000, "a") });
    expect(await get("/fits")).toMatchObject({ truncated: false, body: Buffer.alloc(1000, "a") });
  });

  test("end a silent server, a body that never ends and a look-up that hangs", async () => {
    const site = await serve({ "/silent": () => {}, "/drip": (_, response) => void response.write("a") });
    const hanging = fetcherFor(site, { resolve: () => new Promise(() => {}) });
    for (const [fetcher, path] of [
      [fetcherFor(site), "silent"],
      [fetcherFor(site), "drip"],
      [hanging, ""],
    ]) {
      await expect(fetcher.fetch({ url: `http://shop.test/${path}`, timeoutMs: 50 })).rejects.toThrow("in time");
    }
  });

  test("a body that is cut off is a failure, not a shorter page", async () => {
    const site = await serve({ "/": (_, response) => void response.write("<p>Half", () => response.destroy()) });
    await expect(fetcherFor(site).fetch({ url: "http://shop.test/" })).rejects.toThrow("dropped the connection");
  });
});

test("Retry-After is read as seconds, or as a date on the server's clock", () => {
  const wait = (value) => retryAfterMs({ headers: { "retry-after": value, date: "Mon, 01 Jan 2024 00:00:00 GMT" } });
  expect(["7", "Mon, 01 Jan 2024 00:01:00 GMT", "soon"].map(wait)).toEqual([7000, 60_000, undefined]);
});

test.each([
  ["a 304 with the length of its page", 304, { "content-length": "512" }],
  ["a 304 with the encoding of its page", 304, { "content-length": "512", "content-encoding": "br" }],
  ["a 204 with a length", 204, { "content-length": "512" }],
  ["20 KB of headers", 200, { "content-security-policy": "a".repeat(20_000) }],
])("reads %s, and the answer after it", async (_, status, headers) => {
  const fetcher = fetcherFor(await serve({ "/": { status, headers }, "/next": "hello" }));
  expect(await fetcher.fetch({ url: "http://shop.test/" })).toMatchObject({ status });
  expect(String((await fetcher.fetch({ url: "http://shop.test/next" })).body)).toBe("hello");
});

test("an allowed host is open to the scripts of allowed hosts alone", async () => {
  const { port } = await serve({ "/": "hello" });
  const fetchFor = async (page) => {
    const fetcher = createGuardedFetcher({ allowHosts: ["127.0.0.1"], onBehalfOf: new URL(page) });
    return fetcher.fetch({ url: `http://127.0.0.1:${port}/` }).finally(fetcher.close);
  };
  expect(await fetchFor("http://127.0.0.1:1/")).toMatchObject({ status: 200 });
  await expect(fetchFor("https://rival.test/")).rejects.toMatchObject({ refused: true });
});

test("under test, no name is looked up but localhost", async () => {
  const site = await serve({ "/": "hello" });
  const connect = () => Promise.reject(new Error("Nothing is to be dialled."));
  const fetcher = createGuardedFetcher({ allowHosts: ["shop.localhost"], connect });
  await expect(fetcher.fetch({ url: `http://shop.localhost:${site.port}/` })).rejects.toThrow("COMPSET_LOOPBACK_ONLY");
  await fetcher.close();
});
