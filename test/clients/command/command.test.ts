import { rm } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { plain, table } from "../../../lib/clients/command/terminal.ts";
import { compset, serve } from "../../support/command.ts";
import { PAPER_MARKET } from "../../support/markets.ts";
import { temporaryFolder, writeFiles } from "../../support/service.ts";

let cwd: string;
beforeAll(async () => {
  cwd = await temporaryFolder();
  await writeFiles(cwd, {
    ...PAPER_MARKET,
    "faulty.yaml": PAPER_MARKET["market.yaml"].replace("searches.csv", "faulty.csv"),
    "faulty.csv": "needs,customers\nparking,10\nparkin,5\n",
  });
});
afterAll(() => rm(cwd, { recursive: true }));

const run = (line: string, env = {}) => compset(line.split(" "), { cwd, env });
const rivals = async (line: string, env = {}) =>
  JSON.parse((await run(`${line} --json`, env)).stdout).competitors.map(({ id }) => id);

describe("the command, with no service running", () => {
  it("uploads, answers from what it stored, lists and deletes", async () => {
    expect(await run("upload market.yaml")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("tables is ready"),
    });
    expect(await rivals("top tables marriot")).toEqual(["Westin", "Hilton"]);
    expect(await run("markets")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/tables +ready +3/),
      stderr: "",
    });

    await writeFiles(cwd, { "settings.yaml": (await run("markets settings tables")).stdout });
    expect((await run("upload settings.yaml --keep-files")).stdout).toContain("tables is ready");

    const failed = await run("upload faulty.yaml");
    expect(failed).toMatchObject({ status: 1, stdout: "" });
    expect(failed.stderr).toMatch(/faulty\.csv, row 3, column "needs".*parking.*is still served/s);

    expect((await run("markets delete tables")).status).toBe(0);
    expect(await run("top tables Hilton")).toMatchObject({
      status: 1,
      stdout: "",
      stderr: 'error: There is no market called "tables".\n',
    });
  });

  it.each(["top", "nonsense", "top tables Hilton -k none", "serve --port 99999"])(
    "ends the wrong call `%s` with status 2",
    async (line) => {
      expect(await run(line)).toMatchObject({ status: 2, stdout: "" });
    },
  );

  it("asks for a token to go with COMPSET_URL", async () => {
    expect(await run("markets", { COMPSET_URL: "http://127.0.0.1:1" })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("COMPSET_TOKEN"),
    });
  });
});

describe("serve", () => {
  it("takes COMPSET_TOKEN without showing it, shares its folder with other commands, and stops cleanly", async () => {
    const token = "a-token-of-the-users-own";
    // Longer than a socket's path may be.
    const data = `--data ${"deep/".repeat(25)}served`;
    const server = await serve(data.split(" "), { cwd, env: { COMPSET_TOKEN: token } });
    const remote = { COMPSET_URL: server.url, COMPSET_TOKEN: token };
    try {
      expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
      expect((await run("upload market.yaml --as other", remote)).status).toBe(0);
      expect(await rivals(`top other Hilton ${data}`)).toEqual(["Westin", "Marriot"]);
      expect((await run("markets", { ...remote, COMPSET_TOKEN: "wrong" })).stderr).toContain("not valid");
      expect((await run(`serve --port 0 ${data}`)).stderr).toContain(`already serving`);
      const reader = { ...remote, COMPSET_TOKEN: (await run(`token --read-only ${data}`)).stdout.trim() };
      expect((await run("markets delete other", reader)).stderr).toContain("needs the admin token");
    } finally {
      const { status, stderr } = await server.stop();
      expect(status).toBe(0);
      expect(stderr).toContain(`${server.url}/#token=`);
      expect(stderr).not.toContain(token);
    }
  });

  it("refuses the old token after a rotation", async () => {
    const before = (await run("token --data rotated")).stdout.trim();
    const after = (await run("token --rotate --data rotated")).stdout.trim();
    const server = await serve(["--data", "rotated"], { cwd });
    const status = async (token: string) =>
      (await fetch(`${server.url}/v1/me`, { headers: { authorization: `Bearer ${token}` } })).status;
    const statuses = [await status(before), await status(after)];
    await server.stop();
    expect(statuses).toEqual([401, 200]);
  });
});

it("serves the web app and the samples, as `npm start` does", async () => {
  const cwd = await temporaryFolder();
  const server = await serve(["--sample"], { cwd });
  onTestFinished(async () => {
    await server.stop();
    await rm(cwd, { recursive: true });
  });
  expect(await (await fetch(server.url)).text()).toContain("<script");
  const { sites } = JSON.parse((await compset(["watch", "report", "sample", "--json"], { cwd })).stdout);
  expect(sites[0].prices).not.toEqual([]);
});

describe("text on a terminal", () => {
  it("cannot steer it", () => {
    expect(plain("a\x1b[2Jb\rc\u202ed\x9be\nf")).toBe("a [2Jb c d e\nf");
  });

  it("keeps a table's columns in line, whatever its width", () => {
    const columns = [
      { title: "Name", cell: (name: string) => name, width: 6 },
      { title: "No", cell: (_: string, at: number) => at, align: "right" as const },
    ];
    expect(table(["東京", "two\nlines"], columns)).toBe("Name    No\n東京     0\ntwo l…   1");
  });
});
