import { gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { sourceAddress } from "../../../lib/markets/service/sources/addresses.ts";
import { KnownRows } from "../../../lib/markets/service/sources/known-rows.ts";
import { guardedNetwork } from "../../../lib/platform/network/network.ts";
import { Cloud, DAY, HOUR } from "../../faults/cloud.ts";
import { reviewedMarket } from "../../support/markets.ts";
import { json, redirect, serve } from "../../watches/crawler/site.ts";

vi.mock("../../../lib/markets/service/limits.ts", async (original) => ({
  ...(await original()),
  FILES_BEFORE_JOINING: 4,
}));

const after = (cloud, time) => cloud.tick(time).then(() => cloud.drain());

const MARKET = "/v1/markets/inns";
const TOKEN = "made-up-token-0123456789";
const table = (reviews) => reviewedMarket({ reviews })["reviews.csv"];
const SIGN_IN = "<!DOCTYPE html><html><title>Sign in</title></html>";

/** A market of 20 reviews with one source, which is served on loopback by `answer`. */
async function withSource(path, answer, settings = {}) {
  const cloud = new Cloud();
  await cloud.upload(reviewedMarket({ reviews: 20 }));
  const site = await serve({ "*": answer });
  const source = await cloud.client.post(`${MARKET}/sources`, {
    url: `http://127.0.0.1:${site.port}${path}`,
    ...settings,
  });
  const status = () => cloud.client.get(MARKET);
  async function fetch(next = undefined) {
    if (next !== undefined) site.routes["*"] = next;
    await cloud.client.post(`${MARKET}/sources/${source.id}/fetches`);
    await cloud.drain();
    const now = await status();
    return { ...now, last: now.sources[0].last };
  }
  return { cloud, site, source, status, fetch };
}

it.each([
  [
    "https://docs.google.com/spreadsheets/d/K/edit?usp=sharing#gid=7",
    "https://docs.google.com/spreadsheets/d/K/export?format=csv&gid=7",
  ],
  [
    "https://docs.google.com/spreadsheets/d/K/gviz/tq?tqx=out:csv",
    "https://docs.google.com/spreadsheets/d/K/export?format=csv",
  ],
  ["https://docs.google.com/spreadsheets/d/e/P/pubhtml", "https://docs.google.com/spreadsheets/d/e/P/pub?output=csv"],
  ["https://console.apify.com/storage/datasets/D", "https://api.apify.com/v2/datasets/D/items?format=jsonl&clean=1"],
  [
    "https://api.apify.com/v2/actor-tasks/T?token=t&format=csv",
    "https://api.apify.com/v2/actor-tasks/T/runs/last/dataset/items?token=t&format=csv&clean=1&status=SUCCEEDED",
  ],
  [
    "https://store.steampowered.com/app/440/Some_Game/",
    "https://api.steampowered.com/IUserReviewsService/GetAppReviews/v1/?input_json=%7B%22appid%22%3A440%7D",
  ],
  ["https://ann:pw@shop.example/r.csv?v=2", "https://shop.example/r.csv?v=2"],
])("makes of %s the address of its reviews", (pasted, url) => expect(sourceAddress(pasted).url).toBe(url));

it.each(["https://data.test/v2/datasets/reviews/export.csv", "https://console.apify.com/actors/runs/abc"])(
  "takes %s as it is",
  (url) => expect(sourceAddress(url)).toMatchObject({ kind: "export", url }),
);

it("joins no files whose ids may be row numbers", () => {
  const rows = (count, word, id) => Array.from({ length: count }, (_, at) => [id(at + 1), `${word} ${at}`]);
  const joined = (id) => {
    const known = new KnownRows(["id", "text"], { id: "id", text: "text" });
    known.restore(rows(100, "old", id));
    known.takeNew(rows(5, "new", id));
    return known.all?.length;
  };
  expect([joined(String), joined((number) => `gp-${number}`)]).toEqual([undefined, 100]);
});

describe("a hosted export", () => {
  it("is fetched on its schedule, and only what is new is stored and built", async () => {
    const { cloud, site, status } = await withSource("/r.csv", table(20), { every: "6h" });
    const { version } = await status();
    await after(cloud, 0);
    expect(await status()).toMatchObject({
      state: "ready",
      version,
      sources: [{ last: { state: "done", newReviews: 0 } }],
    });

    site.routes["*"] = { body: gzipSync(table(30)) };
    await after(cloud, 5 * HOUR);
    expect(site.requests).toHaveLength(1);
    await after(cloud, HOUR);
    expect(await status()).toMatchObject({ reviews: 30, sources: [{ last: { newReviews: 10 } }] });

    site.routes["*"] = table(33).replace("Stay 25.", "Stay 25, and the bed was dirty.");
    await after(cloud, 6 * HOUR);
    const grown = await status();
    expect([grown.reviews, grown.report.files.at(-1).rows]).toEqual([33, 4]);
    expect(grown.report.findings.find(({ code }) => code === "replaced-reviews").count).toBe(1);
    await after(cloud, 6 * HOUR);
    expect([site.requests.length, (await status()).upload]).toEqual([4, grown.upload]);
  });

  it("gives the reviews of its last export, whatever came between, and joins its files when they are many", async () => {
    const exported = (count) =>
      [
        "inn,text,date",
        ...Array.from({ length: count }, (_, at) => `a${at % 2},Good,${at % 3 ? "2024-05-01" : ""}`),
      ].join("\n");
    const { cloud, status, fetch } = await withSource("/r.csv", "");
    await cloud.upload({
      ...reviewedMarket(),
      "market.yaml": reviewedMarket()["market.yaml"].replace("id: id }\nfeatures", "date: date }\nfeatures"),
      "reviews.csv": "inn,text,date\na0,Fine,2024-01-01\n",
    });
    for (let count = 1; count <= 9; count++) expect((await fetch(exported(count))).reviews).toBe(1 + count);
    expect((await status()).report.files).toHaveLength(3);
  });

  it("brings its reviews again after a new upload, and keeps them when it is removed", async () => {
    const { cloud, site, source, status, fetch } = await withSource("/r.csv", table(30));
    await fetch();
    await cloud.upload(reviewedMarket({ reviews: 20 }));
    expect((await fetch()).reviews).toBe(30);
    await cloud.client.request("DELETE", `${MARKET}/sources/${source.id}`);
    await after(cloud, 2 * DAY);
    expect([await status(), site.requests.length]).toMatchObject([{ reviews: 30, sources: [] }, 2]);
  });

  it.each([
    ["a sign-in page", SIGN_IN, "gave a web page"],
    ["an error", { status: 500, body: table(40) }, "the status 500"],
    [
      "an error in JSON",
      json({ error: { type: "token-not-valid", message: `${TOKEN} is wrong` } }),
      "layout has changed",
    ],
    ["broken JSON", `{"a": ${TOKEN}}`, "not valid JSON"],
    ["a changed layout", table(40).replace("id,inn,text", "id,inn,reply"), 'no longer has "text"'],
    ["a redirect without end", redirect("/again"), "redirects without end"],
  ])("adds nothing from %s, says so on the market, and recovers", async (_, answer, message) => {
    const { cloud, source, fetch } = await withSource(`/r.csv?key=${TOKEN}`, table(25), {
      headers: { "X-Key": `Key ${TOKEN}` },
    });
    const { version } = await fetch();
    const failed = await fetch(answer);
    expect(failed).toMatchObject({
      state: "ready",
      version,
      last: { state: "failed", error: expect.stringContaining(message) },
    });
    const shown = [
      source,
      failed,
      await cloud.client.get("/v1/jobs"),
      await cloud.client.get(`${MARKET}/settings`),
      cloud.log,
    ];
    expect(JSON.stringify(shown)).not.toMatch(/made-up|r\.csv/);
    expect(await fetch(table(26))).toMatchObject({ reviews: 26, last: { state: "done", error: null } });
  });

  it("goes through the address guard", async () => {
    const { cloud, site, fetch } = await withSource("/r.csv", table(30));
    cloud.network = guardedNetwork([]);
    expect([(await fetch()).last.state, site.requests]).toEqual(["failed", []]);
  });
});

it("reads a Google Sheet from its editor's address, and sends no header on to where that redirects", async () => {
  const content = await serve({ "*": { headers: { "content-type": "text/csv" }, body: table(24) } });
  const moved = redirect(`http://127.0.0.1:${content.port}/export/abc`, 307);
  const { site, fetch } = await withSource("/spreadsheets/d/K/edit#gid=7", SIGN_IN, {
    headers: { Authorization: TOKEN },
  });
  expect((await fetch()).last.error).toContain("Anyone with the link");
  expect((await fetch(moved)).reviews).toBe(24);
  expect(site.requests[1]).toMatchObject({
    url: "/spreadsheets/d/K/export?format=csv&gid=7",
    headers: { authorization: TOKEN },
  });
  expect(content.requests[0].headers.authorization).toBe(undefined);
});

it("reads an Apify task's last good run, in a layout of its own, and takes no count of likes for news", async () => {
  const run = (from, to, likesCount) =>
    Array.from({ length: to - from }, (_, at) =>
      JSON.stringify({
        reviewId: `Ch${from + at}x`,
        title: `Inn a${(from + at) % 3}`,
        text: `The staff were lovely on visit ${from + at}, and the room was clean.`,
        stars: 3 + ((from + at) % 3),
        publishedAtDate: `2025-03-${10 + from + at}T10:12:00.000Z`,
        likesCount,
      }),
    ).join("\n");
  const { site, fetch } = await withSource(`/v2/actor-tasks/T?token=${TOKEN}`, run(0, 12, 0));
  const first = await fetch();
  expect(site.asked()).toEqual([
    `/v2/actor-tasks/T/runs/last/dataset/items?token=${TOKEN}&format=jsonl&clean=1&status=SUCCEEDED`,
  ]);
  expect([first.reviews, (await fetch(run(0, 12, 5))).upload, (await fetch("")).upload]).toEqual([
    32,
    first.upload,
    first.upload,
  ]);
  expect((await fetch(run(10, 13, 0))).reviews).toBe(33);
  expect((await fetch({ status: 404 })).last.error).toContain("expires after a week");
});

describe("Steam", () => {
  /** Newest first. The first page is short, the second is refused once, and the last repeats its cursor or is empty. */
  function steam(count, ending) {
    const reviews = Array.from({ length: count }, (_, at) => ({
      recommendationid: String(9000 + at),
      author: { steamid: String(76561198000000000n + BigInt(at)) },
      review: `[b]Lovely[/b] staff in this game, hour ${at}.`,
      timestamp_created: 1_700_000_000 + 86_400 * at,
      ...(at % 4 > 0 && { voted_up: true }),
    })).reverse();
    let wasBusy = false;
    return ({ url }) => {
      const { appid, cursor, filter, num_per_page } = JSON.parse(
        new URL(url, "http://x").searchParams.get("input_json"),
      );
      if (appid !== 440 || filter !== 1) return { status: 400 };
      const from = cursor === "*" ? 0 : Number(cursor.replace("Ao+/=", ""));
      if (from > 0 && !wasBusy) {
        wasBusy = true;
        return { status: 429, headers: { "retry-after": "0" } };
      }
      const page = reviews.slice(from, from + (from === 0 ? 40 : num_per_page));
      const isLast = from + page.length === count && ending === "repeated";
      return json({
        response: page.length > 0 ? { reviews: page, cursor: isLast ? cursor : `Ao+/=${from + page.length}` } : {},
      });
    };
  }
  const ADDRESS = "/IUserReviewsService/GetAppReviews/v1/?appid=440";

  it.each(["empty", "repeated"])("is paged to its end (%s), and later only back to what is known", async (ending) => {
    const { cloud, site, fetch } = await withSource(ADDRESS, steam(260, ending), { item: "Inn a1" });
    expect((await fetch()).last).toMatchObject({ error: null, newReviews: 260 });
    expect((await cloud.client.get(`${MARKET}/settings`)).definition.reviews.file.at(-1)).toMatchObject({
      itemId: "a1",
      id: "review_id",
      rating: "rating",
      date: "review_date",
    });
    site.requests.length = 0;
    expect([(await fetch(steam(265, ending))).reviews, site.requests.length]).toEqual([285, 3]);
  });

  it("adds nothing if a page fails, which would leave a gap", async () => {
    const pages = steam(260, "empty");
    const { fetch } = await withSource(
      ADDRESS,
      (request) => (/%3D140/.test(request.url) ? { status: 502 } : pages(request)),
      { item: "a1" },
    );
    expect(await fetch()).toMatchObject({ reviews: 20, last: { state: "failed" } });
  });
});
