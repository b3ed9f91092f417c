import { expect, it } from "vitest";
import { inPackage } from "../../lib/platform/package-root.ts";
import { compset } from "../support/command.ts";

it("puts every route under load at once, and none fails", async () => {
  const command = [process.execPath, "--import", "tsx", inPackage("scripts", "bench", "load.ts")];
  const { status, stdout, stderr } = await compset(["--seconds", "0", "--connections", "1", "--items", "20"], {
    command,
  });
  expect({ status, stdout, stderr }).toMatchObject({ status: 0, stdout: expect.stringContaining(" 0 failures") });
}, 240_000);
