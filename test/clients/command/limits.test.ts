import { rm, truncate } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { compset, serve } from "../../support/command.ts";
import { TOKENS, temporaryFolder, writeFiles } from "../../support/service.ts";

const MB = 2 ** 20;
const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");
/** Gzip members may follow one another, which makes a huge file cheap to write. */
const gzipped = (head: string, filler: string, times: number) =>
  Buffer.concat([gzipSync(head), ...Array(times).fill(gzipSync(filler))]);

const YAML =
  "market: m\nitems: { file: items.csv, id: id }\nsegments: { file: segments.csv }\nfeatures:\n  size: { type: numeric }\n";
const GOOD = { "market.yaml": YAML, "items.csv": "id,size\na,1\nb,2\n", "segments.csv": "needs,customers\nsize,1\n" };

const CASES: [string, () => Record<string, string | Uint8Array>, RegExp][] = [
  [
    "a file that unpacks to 8 GB",
    () => ({ "items.csv": gzipped("id,size\n", "\n".repeat(8 * MB), 1000) }),
    /items\.csv.*(unpacks|limit)/,
  ],
  [
    "a quote that never closes",
    () => ({
      "items.csv": gzipped(
        'id,size\n"a,1\n',
        lines(MB / 8, (at) => `${at},1`),
        500,
      ),
    }),
    /items\.csv, row 2.*quot/,
  ],
  ["a cell of 2 MB", () => ({ "items.csv": `id,size\n${"a".repeat(2 * MB)},1\n` }), /row 2.*1,000,000 characters/],
  ["300,000 columns", () => ({ "items.csv": `id,size${",x".repeat(300_000)}\na,1\n` }), /2,000 columns/],
  [
    "JSON nested 100,000 deep",
    () => ({ "items.csv": `[{"id":"a","size":${"[".repeat(100_000)}${"]".repeat(100_000)}}]` }),
    /32/,
  ],
  ["201 features", () => ({ "market.yaml": YAML + lines(200, (at) => `  f${at}: { type: binary }`) }), /200/],
  [
    "6,000 different needs",
    () => ({ "segments.csv": `needs,customers\n${lines(6000, (at) => `size>=${at},1`)}` }),
    /5,000/,
  ],
  [
    "500,001 segments",
    () => ({ "segments.csv": `needs,customers\n${lines(500_001, (at) => `size>=${at},1`)}` }),
    /500,000/,
  ],
  [
    "YAML nested 10,000 deep",
    () => ({ "market.yaml": `${YAML}scope: ${"[".repeat(10_000)}${"]".repeat(10_000)}` }),
    /20/,
  ],
  [
    "YAML aliases that multiply",
    () => ({
      "market.yaml": `${YAML}a0: &a0 [x]\n${lines(12, (at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`)}`,
    }),
    /alias/,
  ],
  ["a market file of 1 MB", () => ({ "market.yaml": `${YAML}#${"x".repeat(MB)}` }), /256 KB/],
];

describe("input past a limit, with every process held to a heap of 256 MB", () => {
  const capped = { NODE_OPTIONS: "--max-old-space-size=256", COMPSET_TOKEN: TOKENS.admin };
  let folder: string;
  let server: Awaited<ReturnType<typeof serve>>;
  beforeAll(async () => {
    folder = await temporaryFolder();
    server = await serve(["--data", join(folder, "data")], { env: capped });
  });
  afterAll(async () => {
    await server.stop();
    await rm(folder, { recursive: true });
  });
  const upload = () => compset(["upload", "market.yaml"], { cwd: folder, env: { ...capped, COMPSET_URL: server.url } });

  it.each(CASES)("refuses %s, and names the limit", async (_, files, cause) => {
    await writeFiles(folder, { ...GOOD, ...files() });
    expect(await upload()).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
  });

  it("refuses a file of 3 GB before any of it is sent, and then takes a good one", async () => {
    await writeFiles(folder, GOOD);
    await truncate(join(folder, "items.csv"), 3000 * MB);
    expect(await upload()).toMatchObject({ status: 1, stderr: "error: items.csv: A file may hold 2 GB. Try gzip.\n" });
    await writeFiles(folder, GOOD);
    expect(await upload()).toMatchObject({ status: 0 });
  });
});
