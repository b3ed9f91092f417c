import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { expect, onTestFinished, test } from "vitest";
import { dot } from "../../../lib/core/vectors.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";
import { pretrainedFolder } from "../../../lib/platform/model/pretrained-files.ts";
import { UnigramTokenizer } from "../../../lib/platform/model/tokenizer.ts";
import { Weights } from "../../../lib/platform/model/weights.ts";

const folder = await pretrainedFolder();
const published = JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8"));
const tokenizer = new UnigramTokenizer(published.model.vocab);

test("the tokeniser agrees with the reference library, in every script", () => {
  const reference = new Tokenizer(published, {});
  const lines = readdirSync("training/labelled/held-out").flatMap((name) =>
    readFileSync(join("training/labelled/held-out", name), "utf8")
      .split("\n")
      .filter((_, at) => at % 5 === 0),
  );
  const texts = [
    ...lines.map((line) => line.slice(0, 90)),
    "ｆｕｌｌ… ½ café 👍🏽 𓀀𓀀 x",
    "ห้องสะอาดมาก",
    "बैटरी अच्छी है",
    "방이 깨끗해요",
  ];
  // Equally likely splits, as of "!!!", may come in either order.
  for (const text of texts)
    expect(tokenizer.tokenize(text).ids.toSorted(), text).toEqual(reference.encode(text).ids.toSorted());
});

test("tokens end where their characters do, and stop at the model's limit", () => {
  const text = "Wait…  很好，ﬁne";
  const { ends } = tokenizer.tokenize(text);
  expect(ends).toEqual(expect.arrayContaining([4, 5, 9, 10, text.length]));
  expect(tokenizer.tokenize("好".repeat(100_000)).ids).toHaveLength(128);
});

test("a phrase lies nearer to its translation than to another phrase", async () => {
  const [english, german, other] = await languageModel.embed([
    "date of the review",
    "Datum der Bewertung",
    "price per night",
  ]);
  expect(dot(english, english)).toBeCloseTo(1);
  expect(dot(english, german)).toBeGreaterThan(dot(english, other) + 0.4);
});

test("packed weights are the published ones, in a quarter of the size", async () => {
  const scratch = mkdtempSync(join(tmpdir(), "compset-weights-"));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const whole = new Weights(join(folder, "model.safetensors"));
  await whole.pack(join(scratch, "packed"));
  const packed = new Weights(join(scratch, "packed"));
  expect(packed.wordRows([0, 77, 250_001])).toEqual(whole.wordRows([0, 77, 250_001]));
  expect(packed.tensor("embeddings.LayerNorm.bias")).toEqual(whole.tensor("embeddings.LayerNorm.bias"));
  expect(statSync(join(scratch, "packed")).size).toBeLessThan(125e6);
});
