import { rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { compset } from "../support/command.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

const table = (header, count, row) => `${header}\n${Array.from({ length: count }, (_, at) => `${row(at)}\n`).join("")}`;
const spot = (at) => `${(44 + at / 500).toFixed(4)},${(-73 - at / 700).toFixed(4)}`;
const SAID = [
  "The flat was very clean and the bed was comfortable.",
  "Our host was friendly, and the location is great.",
];

let folder: string;
beforeAll(async () => {
  folder = await temporaryFolder();
  const guest = (at) => (at < 60 ? 1000 + ((at % 30) >> 1) + 100 * Math.floor(at / 30) : at + 5000);
  await writeFiles(folder, {
    "markets/vermont/places.csv": table(
      "id,name,category,latitude,longitude",
      60,
      (at) => `p${at},Shop ${at},${["Baker", "Dentist", "Florist"][at % 3]},${spot(at)}`,
    ),
    "markets/vermont/also-searched.csv": table("id,other", 50, (at) => `p${at},p${at + 3}`),
    "markets/albany/listings.csv": table(
      "id,name,host_id,room_type,price,latitude,longitude",
      30,
      (at) =>
        `${700 + at},Flat ${at},${at % 15},${at < 16 ? "Private room" : "Entire home"},$${50 + 5 * at},${spot(at)}`,
    ),
    "markets/albany/reviews.csv.gz": gzipSync(
      table(
        "listing_id,id,reviewer_id,comments",
        300,
        (at) => `${700 + (at % 30)},${9000 + at},${guest(at)},"${SAID[Math.floor(at / 30) % 2]} We stayed ${at} days."`,
      ),
    ),
  });
});
afterAll(() => rm(folder, { recursive: true }));

async function run(script, ...args) {
  const { stdout, stderr, status } = await compset(args, {
    command: [process.execPath, "--import", "tsx", inPackage("scripts", script)],
  });
  expect(status, stderr).toBe(0);
  return stdout;
}

it("evaluates the rankings on a made-up city and region", async () => {
  expect(await run("evaluation/run.ts", "rivals", folder)).toMatch(/^closest .* 0\.9\d\d ±.*^closest +1\.000 ±/ms);
});

it("benchmarks the closest ranking on them", async () => {
  const sizes = ["--places", "200", "--listings", "100", "--targets", "10", "--scan", "200"];
  expect(await run("bench/closest.ts", folder, ...sizes)).toMatch(/200 places, tiled: .*100 listings: /s);
});
