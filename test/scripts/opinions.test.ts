import { rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { csv } from "../markets/draft/tables.ts";
import { compset } from "../support/command.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

const lines = (gold) =>
  Object.entries({ positive: "The food was superb.", negative: "The food was awful." })
    .map(([polarity, text]) => `${JSON.stringify({ text, gold: { [gold]: polarity } })}\n`)
    .join("")
    .repeat(580);

it("measures the reading of reviews", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const camera = "[t]\nzoom[+2]##The zoom is superb.\nbattery[-2]##The battery is awful.\n";
  const listing = { room_type: "Room", latitude: 1, longitude: 1, listing_url: "", amenities: "wifi" };
  const stay = (at) => ({
    listing_id: at % 2,
    id: at,
    date: "2025-01-31",
    comments: at % 2 ? "It was clean." : "It was dirty.",
  });
  await writeFiles(folder, {
    "opinions/hotels.jsonl": lines("food"),
    ...Object.fromEntries(
      ["en", "es", "fr", "de", "pt", "nl"].map((code) => [`opinions/m-absa-restaurants/${code}.jsonl`, lines("food")]),
    ),
    "opinions/mams-acsa/test.xml":
      '<sentence><text>Awful food.</text><a category="food" polarity="negative"/></sentence>',
    "opinions/hu-liu-2004/Canon.txt": camera,
    "opinions/ding-liu-yu-2008/Nikon.txt": camera,
    "exports/google-play-banks.csv.gz": gzipSync(
      csv(20, (at) => ({ bank: `Bank ${at % 2}`, review: `The app is very slow since the update of day ${at}.` })),
    ),
    "markets/albany/listings.csv": csv(2, (at) => ({
      id: at,
      name: `Room ${at}`,
      host_id: at,
      price: 50,
      review_scores_cleanliness: 3 + at,
      ...listing,
    })),
    "markets/albany/reviews.csv.gz": gzipSync(csv(40, stay)),
  });
  const command = [process.execPath, "--import", "tsx", inPackage("scripts", "evaluation", "run.ts")];
  const { stdout, stderr } = await compset(["opinions", folder], { command });
  for (const measure of [
    "Hotels: mean recall",
    "quoted complaints that are right",
    "M-ABSA nl",
    "Banking apps",
    "Spearman",
  ]) {
    expect(stdout + stderr).toMatch(new RegExp(`${measure}.* 1\\.000\n`));
  }
}, 120_000);
