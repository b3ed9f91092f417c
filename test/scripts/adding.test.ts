import { rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { csv } from "../markets/draft/tables.ts";
import { compset } from "../support/command.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

it("times a whole build and an addition to it", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const place = { room_type: "Room", latitude: 1, longitude: 1, listing_url: "" };
  const review = (at) => ({ listing_id: at % 3, id: at, date: "2025-01-31", comments: "A clean room." });
  await writeFiles(folder, {
    "listings.csv": csv(3, (at) => ({ id: at, name: `Room ${at}`, host_id: at, price: 50 + at, ...place })),
    "reviews.csv.gz": gzipSync(csv(10, review)),
  });
  const command = [process.execPath, "--import", "tsx", inPackage("scripts", "bench", "adding.ts")];
  const { stdout, stderr } = await compset([folder, "--reviews", "20"], { command });
  expect(stdout + stderr).toMatch(/Whole: 20 reviews.*\nAdded: 21 reviews.*\nAdding took/);
}, 120_000);
