import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { run } from "../../../lib/clients/command/program.ts";
import { inertJson, plain } from "../../../lib/clients/command/terminal.ts";
import { FILES } from "../../api/answers/market.ts";
import { startTestService, TOKENS } from "../../support/service.ts";

let service: Awaited<ReturnType<typeof startTestService>>;
beforeAll(async () => {
  service = await startTestService();
  await service.upload(FILES);
  vi.stubEnv("COMPSET_URL", service.url);
  vi.stubEnv("COMPSET_TOKEN", TOKENS.admin);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await service.close();
});

async function compset(line) {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  const status = await run(line.split(" "));
  const [out, err] = spies.map((spy) => spy.mock.calls.map(([text]) => text).join(""));
  for (const spy of spies) spy.mockRestore();
  return { status, out, err };
}

describe("the answer commands", () => {
  it("lead a plain top with the market's default ranking, and give the API's answer as JSON", async () => {
    expect((await compset("top inns anchor")).out).toMatch(/Who can take its customers\n.*Its closest rivals\n/s);
    expect((await compset("top inns anchor --by overlap")).out).not.toContain("Its closest rivals");
    const answer = await service.client.get("/v1/markets/inns/competitors", { item: "a/1", k: 2 });
    const printed = JSON.parse((await compset("top inns a/1 -k 2 --json")).out);
    expect(printed).toEqual({ ...answer, stats: { ...answer.stats, searchMs: expect.any(Number) } });
  });

  it("overwrite an earlier export, but no other file unasked", async () => {
    const [input, book] = ["items.csv", "top.xlsx"].map((name) => join(service.layout.root, name));
    await writeFile(input, "id,name\n1,mine\n");
    expect(await compset(`export inns --out ${input}`)).toMatchObject({
      status: 2,
      err: expect.stringContaining("--force"),
    });
    expect(await readFile(input, "utf8")).toBe("id,name\n1,mine\n");
    for (const line of [`${input} --force`, input, book, book]) {
      expect((await compset(`export inns -k 1 --out ${line}`)).out).toMatch(/^Saved \d+ rows in .*, by overlap/);
    }
  });

  it("print no character that steers a terminal", () => {
    const name = "a\u202eb\u009bc\u001bd\u200fe\u007f";
    expect(inertJson({ name }, 2)).toMatch(/^[ -~\n]+$/);
    expect(JSON.parse(inertJson({ name }))).toEqual({ name });
    expect(plain(name)).toBe("a b c d e ");
  });

  it("list the matches of an ambiguous name", async () => {
    expect(await compset("top inns lodge")).toEqual({
      status: 1,
      out: "",
      err: expect.stringMatching(/Eagle.*\nf +Fox/),
    });
  });

  it.each([
    ["versus inns anchor bell", /price .* \$100 +\$80 +rival.*you {3}- The staff were rude/s],
    ["versus inns anchor d", /~\$100.*~ marks an estimate/s],
    [
      "what-if inns anchor --set price=70 --add amenities=pool",
      /price: \$100 → \$70\namenities: with pool\nIt could serve/,
    ],
    ["what-if inns --set amenities=wifi --set amenities=pool", /New item.*Estimated, for want of data: price, staff/s],
    ["improve inns anchor", /amenities +no pool +pool +3 of 3/],
    ["portfolio inns", /Anchor Inn .* \$100 +\$90 \(\$85 to \$105\) +\+11%.*Rivals in common/s],
    ["rival-of inns bell", /It is in the top 10 of 5 items/],
    ["items inns lod", /Eagle Lodge.*Fox Lodge/s],
    ["item inns bell", /1 of 1 mentions positive/],
    ["segments inns --needs pool", /price<=100/],
  ])("answer %s", async (line, expected) => {
    const { status, out } = await compset(line);
    expect([status, out]).toEqual([0, expect.stringMatching(expected)]);
    expect(out).not.toContain("\u001b");
  });

  it("export to standard output, or to a file that a spreadsheet reads as UTF-8", async () => {
    const { out } = await compset("export inns -k 1");
    expect(out).toMatch(/^item_id,item_name,rank,.*\nd,'=Dolphin/s);
    const file = join(service.layout.root, "top.csv");
    await compset(`export inns -k 1 --out ${file}`);
    expect(await readFile(file, "utf8")).toBe(`\ufeff${out}`);
  });

  it("save and take back an item that is not a rival", async () => {
    expect((await compset("not-a-rival add inns crown --of anchor")).out).toMatch(/Crown Inn +c +Anchor Inn/);
    expect((await compset("top inns anchor")).out).not.toContain("Crown");
    expect(await compset("not-a-rival remove inns crown")).toMatchObject({
      status: 1,
      err: expect.stringContaining("--of"),
    });
    await compset("not-a-rival remove inns crown --of anchor");
    expect((await compset("top inns anchor")).out).toContain("Crown");
  });

  it.each(["top inns a/1 -k 0", "top inns a/1 --by best", "what-if inns a/1", "what-if inns --set price"])(
    "end %s with the status of a wrong call",
    async (line) => expect((await compset(line)).status).toBe(2),
  );
});
