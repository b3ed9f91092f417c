import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pretrainedFolder } from "../../../lib/platform/model/pretrained-files.ts";
import { compset } from "../../support/command.ts";

const content = randomBytes(300_000);
const files = [{ name: "weights", bytes: content.length, sha256: createHash("sha256").update(content).digest("hex") }];

async function hub(answer) {
  const starts = [];
  const server = createServer((request, response) => {
    starts.push(Number(/\d+/.exec(request.headers.range)[0]));
    answer(response, starts.at(-1));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const cache = mkdtempSync(join(tmpdir(), "compset-hub-"));
  onTestFinished(() => {
    server.close();
    rmSync(cache, { recursive: true });
  });
  return { starts, cache, env: { XDG_CACHE_HOME: cache, HF_ENDPOINT: `http://127.0.0.1:${server.address().port}` } };
}

const whole = (response, start) => response.writeHead(206).end(content.subarray(start));

test("a download that keeps breaking goes on where it stopped, and is then not repeated", async () => {
  const { env, starts } = await hub((response, start) => {
    response.writeHead(206, { "content-length": content.length - start });
    response.write(content.subarray(start, start + 100_000), () => setTimeout(() => response.destroy(), 100));
  });
  const folder = await pretrainedFolder({ files, env });
  expect(readFileSync(join(folder, "weights")).equals(content)).toBe(true);
  expect(starts.at(-1)).toBeGreaterThanOrEqual(200_000);
  const asked = starts.length;
  await pretrainedFolder({ files, env });
  expect(starts).toHaveLength(asked);
});

test("the built command downloads too, and says what to do when the hub refuses", async () => {
  const { env, starts, cache } = await hub((response) => response.writeHead(503).end());
  writeFileSync(join(cache, "lines.jsonl"), '{"text": "The staff were kind."}');
  const options = { cwd: cache, env: { ...env, COMPSET_MODEL_DIR: "" } };
  const { status, stdout, stderr } = await compset(["mine", "--domain", "hotels", "lines.jsonl"], options);
  expect([status, starts[0]]).toEqual([1, 0]);
  expect(stdout + stderr).toMatch(/the server answered 503.*COMPSET_MODEL_DIR/s);
});

test("two callers at once cause one download", async () => {
  const { env, starts } = await hub(whole);
  await Promise.all([pretrainedFolder({ files, env }), pretrainedFolder({ files, env })]);
  expect(starts).toEqual([0]);
});

test("wrong bytes leave no file, and a damaged file is fetched again", async () => {
  let body = randomBytes(content.length);
  const { env, cache } = await hub((response) => response.end(body));
  await expect(pretrainedFolder({ files, env })).rejects.toThrow("checksum is wrong");
  expect(readdirSync(cache, { recursive: true }).filter((name) => name.includes("weights"))).toEqual([]);
  body = content;
  const path = join(await pretrainedFolder({ files, env }), "weights");
  writeFileSync(path, randomBytes(content.length));
  await pretrainedFolder({ files, env });
  expect(readFileSync(path).equals(content)).toBe(true);
});

test("with no hub, the message says what to do", async () => {
  const { env } = await hub((response) => response.destroy());
  await expect(pretrainedFolder({ files, env })).rejects.toThrow(/could not be downloaded.*COMPSET_MODEL_DIR/);
});

test("a folder that the user names is checked, and never added to", async () => {
  const { env, cache, starts } = await hub(whole);
  const offline = { files, env: { ...env, COMPSET_MODEL_DIR: cache } };
  await expect(pretrainedFolder(offline)).rejects.toThrow("weights is missing or damaged");
  writeFileSync(join(cache, "weights"), content);
  expect(await pretrainedFolder(offline)).toBe(cache);
  expect(starts).toEqual([]);
});
