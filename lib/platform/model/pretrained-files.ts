import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { CompsetError } from "../../core/errors.ts";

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

export class ModelUnavailableError extends CompsetError {
  override readonly name = "ModelUnavailableError";
  readonly status = 503;
  readonly code = "model-unavailable";
}

export interface ModelSource {
  files?: PinnedFile[];
  env?: NodeJS.ProcessEnv;
  /** Told of the bytes so far and in all, only while something is being downloaded. */
  onProgress?(done: number, total: number): void;
}

const sizeOf = async (path: string): Promise<number> => (existsSync(path) ? (await stat(path)).size : 0);

async function checksumOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 22 }), hash);
  return hash.digest("hex");
}

/** A file is hashed once. A note in the cache then vouches for it, until its size or time changes. */
async function isWhole(path: string, { bytes, sha256 }: PinnedFile, cache: string): Promise<boolean> {
  if ((await sizeOf(path)) !== bytes) return false;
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
async function resume(url: string, part: string, onBytes: (size: number) => void): Promise<void> {
  const { fetch, EnvHttpProxyAgent } = await import("undici");
  const had = await sizeOf(part);
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: 60_000, bodyTimeout: 60_000 });
  try {
    const { ok, status, body } = await fetch(url, { dispatcher, headers: { range: `bytes=${had}-` } });
    if (!ok || !body) throw new Error(`the server answered ${status}`);
    const kept = status === 206 ? had : 0;
    const file = createWriteStream(part, { flags: kept > 0 ? "a" : "w" });
    const timer = setInterval(() => onBytes(kept + file.bytesWritten), 200);
    await pipeline(body, file).finally(() => clearInterval(timer));
  } finally {
    await dispatcher.destroy();
  }
}

/** The file takes its name only once its checksum is right. */
async function download(url: string, path: string, file: PinnedFile, onBytes: (size: number) => void): Promise<void> {
  const part = `${path}.part`;
  for (let tries = 1, most = await sizeOf(part); most < file.bytes; tries++) {
    const failure = await resume(url, part, onBytes).catch((error) => error);
    const size = await sizeOf(part);
    if (size > most) [most, tries] = [size, 0];
    else if (tries >= FRUITLESS_TRIES) throw failure ?? new Error("the file ends early");
  }
  if ((await checksumOf(part)) === file.sha256) return rename(part, path);
  await rm(part);
  throw new Error("its checksum is wrong");
}

/** The folder that holds the pretrained files, checked. They are fetched from the model hub if need be. */
export async function pretrainedFolder({
  files = PINNED,
  env = process.env,
  onProgress,
}: ModelSource = {}): Promise<string> {
  const cache = join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "compset", "models", REVISION);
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

  const total = missing.reduce((sum, { bytes }) => sum + bytes, 0);
  let [done, release] = [0, async () => {}];
  try {
    await mkdir(cache, { recursive: true });
    // Several processes may need the model at once. One fetches it, and the others wait.
    const { lock } = await import("proper-lockfile");
    release = await lock(cache, { retries: { retries: 7200, factor: 1, minTimeout: 1000 }, onCompromised() {} });
    for (const file of missing) {
      const onBytes = (size: number) => onProgress?.(Math.min(done + size, total - 1), total);
      if (!(await isThere(file))) await download(`${address}/${file.name}`, join(cache, file.name), file, onBytes);
      done += file.bytes;
    }
    onProgress?.(total, total);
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
