import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { Command } from "commander";
import { afterAll, afterEach, expect, it, vi } from "vitest";
import { addInitCommand } from "../../../lib/clients/command/init.ts";
import { UsageError } from "../../../lib/clients/command/options.ts";
import { parseMarketFile } from "../../../lib/markets/market-file/index.ts";
import { twoCandidates } from "../../markets/draft/tables.ts";

const root = mkdtempSync(join(tmpdir(), "compset-init-"));
mkdirSync(join(root, "valley"));
const items = relative(".", join(root, "valley", "items.csv"));
writeFileSync(items, "id,price\n1,10\n2,20\n");
afterAll(() => rmSync(root, { recursive: true }));
afterEach(() => vi.restoreAllMocks());

async function init(...args) {
  const stdout = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const program = new Command();
  addInitCommand(program);
  await program.parseAsync(["init", ...args], { from: "user" });
  return stdout.mock.calls.join("");
}

it("prints a market file whose paths work from the current folder", async () => {
  const { market, items: named } = parseMarketFile(Buffer.from(await init(items)), "market.yaml");
  expect([market, resolve(named.file)]).toEqual(["valley", resolve(items)]);
});

it("writes paths that work from the output's folder, and replaces a file only when forced", async () => {
  const output = join(root, "market.yaml");
  const written = () => parseMarketFile(readFileSync(output), output);
  expect(await init(items, "--output", output)).toBe("");
  await expect(init(items, "-o", output, "--market", "other")).rejects.toThrow("already exists");
  expect(written()).toMatchObject({ market: "valley", items: { file: "valley/items.csv" } });
  await init(items, "-o", output, "--market", "other", "--force");
  expect(written().market).toBe("other");
});

it("refuses to write over a table, or to take a name that no market can have", async () => {
  await expect(init(items, "-o", items, "--force")).rejects.toThrow(UsageError);
  await expect(init(items, "--market", "My Market")).rejects.toThrow(UsageError);
});

it("gives a close call's choices where it cannot ask, and takes the answer from --set", async () => {
  const reviews = join(root, "close call.csv");
  writeFileSync(reviews, twoCandidates);
  await expect(init(reviews)).rejects.toThrow(/what is reviewed\?[\s\S]*--set reviews.item=hotel +hotel \(3 values\)/);
  expect(await init(reviews, "--set", "reviews.item=hotel", "--set", "market=inns")).toMatch(
    /market: inns[\s\S]*item: hotel/,
  );
});
