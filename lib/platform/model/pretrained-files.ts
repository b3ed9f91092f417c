import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { CompsetError } from "../../core/errors.ts";
import { sum } from "../../core/sums.ts";

export interface PinnedFile {
  name: string;
  bytes: number;
  sha256: string;
}

const REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42";
export const [TOKENIZER_FILE, WEIGHTS_FILE] = ["tokenizer.json", "model.safetensors"];
const PINNED: PinnedFile[] = [
  {
    name: TOKENIZER_FILE,
    bytes: 9_081_518,
    sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
  },
  {
    name: WEIGHTS_FILE,
    bytes: 470_641_600,
    sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
  },
];
/** A download is given up after this many tries that bring no new bytes. */
const FRUITLESS_TRIES = 3;
/** Whoever downloads touches the lock twice in this time. */
const STALE_LOCK_MS = 10_000;

export class ModelUnavailableError extends CompsetError {
  override readonly name = "ModelUnavailableError";
  readonly status = 503;
  readonly code = "model-unavailable";
}

export interface ModelSource {
  files?: PinnedFile[];
  env?: NodeJS.ProcessEnv;
}

const cacheOf = (env: NodeJS.ProcessEnv): string =>
  join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "compset", "models", REVISION);
const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** How far the download is, while one runs. It goes by the files, since a worker process may be the one that fetches them. */
export function downloadProgress({ files = PINNED, env = process.env }: ModelSource = {}): number | undefined {
  const cache = cacheOf(env);
  const lockedAt = statSync(`${cache}.lock`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - lockedAt > STALE_LOCK_MS) return undefined;
  const done = files.map(({ name }) => sizeOf(join(cache, `${name}.part`)) || sizeOf(join(cache, name)));
  return sum(done) / sum(files.map(({ bytes }) => bytes));
}

async function checksumOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 22 }), hash);
  return hash.digest("hex");
}

/** A file is hashed once. A note in the cache then vouches for it, until its size or time changes. */
async function isWhole(path: string, { bytes, sha256 }: PinnedFile, cache: string): Promise<boolean> {
  if (sizeOf(path) !== bytes) return false;
  const [note, seen] = [join(cache, `${sha256}.checked`), `${path} ${(await stat(path)).mtimeMs}`];
  if ((await readFile(note, "utf8").catch(() => "")) === seen) return true;
  if ((await checksumOf(path)) !== sha256) return false;
  // Without a writable cache the file is hashed at each start.
  await mkdir(cache, { recursive: true })
    .then(() => writeFile(note, seen))
    .catch(() => {});
  return true;
}

/** Adds to a partial file from where it ends. */
async function resume(url: string, part: string): Promise<void> {
  // A bundle gives a CommonJS package only as a default export.
  const { fetch, EnvHttpProxyAgent } = (await import("undici")).default;
  const had = sizeOf(part);
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: 60_000, bodyTimeout: 60_000 });
  try {
    const { ok, status, body } = await fetch(url, { dispatcher, headers: { range: `bytes=${had}-` } });
    if (!ok || !body) throw new Error(`the server answered ${status}`);
    await pipeline(body, createWriteStream(part, { flags: status === 206 ? "a" : "w" }));
  } finally {
    await dispatcher.destroy();
  }
}

/** The file takes its name only once its checksum is right. */
async function download(url: string, path: string, file: PinnedFile): Promise<void> {
  const part = `${path}.part`;
  for (let tries = 1, most = sizeOf(part); most < file.bytes; tries++) {
    const failure = await resume(url, part).catch((error) => error);
    const size = sizeOf(part);
    if (size > most) [most, tries] = [size, 0];
    else if (tries >= FRUITLESS_TRIES) throw failure ?? new Error("the file ends early");
  }
  if ((await checksumOf(part)) === file.sha256) return rename(part, path);
  await rm(part);
  throw new Error("its checksum is wrong");
}

/** The folder that holds the pretrained files, checked. They are fetched from the model hub if need be. */
export async function pretrainedFolder({ files = PINNED, env = process.env }: ModelSource = {}): Promise<string> {
  const cache = cacheOf(env);
  const address = `${env.HF_ENDPOINT || "https://huggingface.co"}/${REPOSITORY}/resolve/${REVISION}`;
  const folder = env.COMPSET_MODEL_DIR || cache;
  const isThere = (file: PinnedFile) => isWhole(join(folder, file.name), file, cache);
  const found = await Promise.all(files.map(isThere));
  const missing = files.filter((_, at) => !found[at]);
  if (missing.length === 0) return folder;
  if (env.COMPSET_MODEL_DIR) {
    const [{ name }] = missing;
    throw new ModelUnavailableError(
      `${name} is missing or damaged in ${folder}, which COMPSET_MODEL_DIR names. Copy it from ${address}/${name}`,
    );
  }

  let release = async () => {};
  try {
    await mkdir(cache, { recursive: true });
    // Several processes may need the model at once. One fetches it, and the others wait.
    const { lock } = (await import("proper-lockfile")).default;
    release = await lock(cache, {
      stale: STALE_LOCK_MS,
      retries: { retries: 7200, factor: 1, minTimeout: 1000 },
      onCompromised() {},
    });
    for (const file of missing) {
      if (!(await isThere(file))) await download(`${address}/${file.name}`, join(cache, file.name), file);
    }
    return cache;
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new ModelUnavailableError(
      `The language model could not be downloaded (${message}). Try again with a network: it goes on where it stopped. ` +
        `Or copy ${files.map(({ name }) => name).join(" and ")} from ${address}/ into a folder, and name that in COMPSET_MODEL_DIR.`,
      { cause: error },
    );
  } finally {
    await release();
  }
}
