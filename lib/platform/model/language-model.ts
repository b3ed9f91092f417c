import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { InferenceSession } from "onnxruntime-node";
import { EMBEDDING_DIMENSIONS, type LanguageModel } from "../../core/language-model.ts";
import { normalised, sumOfRows } from "../../core/vectors.ts";
import { pretrainedFolder, TOKENIZER_FILE, WEIGHTS_FILE } from "./pretrained-files.ts";
import { UnigramTokenizer } from "./tokenizer.ts";
import { Weights } from "./weights.ts";

const PACKED_WEIGHTS = "packed.safetensors";
const [READER_GRAPH, PRETRAINED_GRAPH] = ["reader.onnx", "pretrained.onnx"];

/** Runs `load` at the first call. A failure is not kept, so that a later call can find the network back. */
function once<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

/** Where the files lie. A deployed function has them all in one folder, which `packModel` made. */
async function findFiles(): Promise<{ graphs: string; tokenizer: string; weights: string }> {
  const given = process.env.COMPSET_MODEL_DIR;
  if (given && existsSync(join(given, PACKED_WEIGHTS))) {
    return { graphs: given, tokenizer: join(given, TOKENIZER_FILE), weights: join(given, PACKED_WEIGHTS) };
  }
  const [folder, { inPackage }] = await Promise.all([pretrainedFolder(), import("../package-root.ts")]);
  return { graphs: inPackage("models"), tokenizer: join(folder, TOKENIZER_FILE), weights: join(folder, WEIGHTS_FILE) };
}

function loadRuntime(): typeof import("onnxruntime-node") {
  // Otherwise it reports to Microsoft, under an id that it keeps for the machine.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  // Unlike `import`, this looks in NODE_PATH, by which Lambda offers its layers.
  return createRequire(import.meta.url)("onnxruntime-node");
}

// The marks of purity keep the model out of bundles that import this file and never use it.
const shared = /* @__PURE__ */ once(async () => {
  const [files, runtime] = [await findFiles(), loadRuntime()];
  const tokenizer = new UnigramTokenizer(JSON.parse(await readFile(files.tokenizer, "utf8")).model.vocab);
  return { graphs: files.graphs, runtime, tokenizer, weights: new Weights(files.weights) };
});

async function openGraph(name: string, threads: number): Promise<InferenceSession> {
  const { graphs, runtime } = await shared();
  return runtime.InferenceSession.create(join(graphs, name), {
    intraOpNumThreads: threads,
    // Idle threads would otherwise spin, and take a core from other work.
    extra: { session: { intra_op: { spin_duration_us: "200" } } },
    logSeverityLevel: 3,
  });
}

/** One text at a time: activations are rounded by their range, so in a batch a text's result would depend on the others. */
async function inputFor(text: string) {
  const { runtime, tokenizer, weights } = await shared();
  const { ids, ends } = tokenizer.tokenize(text);
  return { ends, rows: new runtime.Tensor(weights.wordRows(ids), [1, ids.length, EMBEDDING_DIMENSIONS]) };
}

function modelOn(threads = Number(process.env.COMPSET_MODEL_THREADS) || availableParallelism()): LanguageModel {
  const reader = once(() => openGraph(READER_GRAPH, threads));
  const pretrained = once(async () => {
    const [session, { runtime, weights }] = await Promise.all([openGraph(PRETRAINED_GRAPH, threads), shared()]);
    const tensorOf = (name: string) => new runtime.Tensor(weights.tensor(name), weights.shapeOf(name));
    return { session, tensors: Object.fromEntries(session.inputNames.slice(1).map((name) => [name, tensorOf(name)])) };
  });
  return {
    async encode(passage) {
      const { ends, rows } = await inputFor(passage);
      const outputs = await (await reader()).run({ rows });
      const [polarity, topic, meaning] = ["polarity", "topic", "meaning"].map(
        (name) => outputs[name].data as Float32Array,
      );
      return { ends, polarity, topic, meaning };
    },
    async embed(texts) {
      const embeddings = new Map<string, Float32Array>();
      for (const text of new Set(texts)) {
        const [{ rows }, { session, tensors }] = await Promise.all([inputFor(text), pretrained()]);
        const { hidden } = await session.run({ rows, ...tensors });
        embeddings.set(text, normalised(sumOfRows(hidden.data as Float32Array, EMBEDDING_DIMENSIONS)));
      }
      return texts.map((text) => embeddings.get(text) as Float32Array);
    },
  };
}

/** The model on every core. Nothing is loaded or downloaded until its first use. */
export const languageModel: LanguageModel = /* @__PURE__ */ modelOn();

/** The model on one core, for work that is already spread over processes. */
export const singleCoreModel: LanguageModel = /* @__PURE__ */ modelOn(1);

/** Fills a folder with all that the model needs, small enough for a Lambda layer. Name it in COMPSET_MODEL_DIR. */
export async function packModel(folder: string): Promise<void> {
  const { graphs, tokenizer, weights } = await findFiles();
  await mkdir(folder, { recursive: true });
  await copyFile(tokenizer, join(folder, TOKENIZER_FILE));
  for (const name of [READER_GRAPH, PRETRAINED_GRAPH]) await copyFile(join(graphs, name), join(folder, name));
  await new Weights(weights).pack(join(folder, PACKED_WEIGHTS));
}
