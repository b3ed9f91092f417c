import { expect, it } from "vitest";
import { AWS_LIMITS } from "../../../lib/platform/aws-limits.ts";
import { Cloud, QUIET_SECONDS, SECOND } from "../../faults/cloud.ts";
import { PAPER_MARKET } from "../../support/markets.ts";

it("a long sync builds at its end, and no chain of looks reaches Lambda's limit", async () => {
  const cloud = new Cloud();
  for (const [name, text] of Object.entries(PAPER_MARKET)) await cloud.putFile(`markets/tables/${name}`, text);
  for (let file = 0; file < 50; file++) {
    await cloud.putFile(`markets/tables/${file}.txt`, "");
    await cloud.drain();
    expect(Math.max(...cloud.queued.map(({ body }) => JSON.parse(body).looks))).toBeLessThan(AWS_LIMITS.hops);
    cloud.skipped += (QUIET_SECONDS - 10) * SECOND;
  }
  expect(await cloud.client.get("/v1/markets/tables")).toMatchObject({ state: "waiting" });
  cloud.skipped += QUIET_SECONDS * SECOND;
  await cloud.drain();
  expect(await cloud.client.get("/v1/markets/tables")).toMatchObject({ state: "ready" });
});
