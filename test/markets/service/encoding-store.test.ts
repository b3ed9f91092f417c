import { rm } from "node:fs/promises";
import { expect, it, onTestFinished } from "vitest";
import { folderStore } from "../../../lib/hosts/embedded/folder-store.ts";
import { minePart } from "../../../lib/markets/indexing/mine/mine-part.ts";
import { encodingStore } from "../../../lib/markets/service/encoding-store.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";
import { temporaryFolder } from "../../support/service.ts";
import { csv, FEATURES, prepare } from "../indexing/support.ts";

const TEXTS = [
  "The staff were lovely.",
  "The room was dirty.",
  "Breakfast was cold.",
  "Noisy at night.",
  "A fine view.",
];

it("encodes no text twice, whatever the topics, the order or the parts, and gives the same result", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const data = folderStore(`${folder}/data`, folder);

  /** Builds as a new process would, and gives the reviews that the model was shown. */
  async function encodedBy(upload, texts, options) {
    const seen = [];
    const model = { ...languageModel, encode: (text) => (seen.push(text) ? languageModel.encode(text) : undefined) };
    const files = { "reviews.csv": csv(["id", "item", "text"], ...texts.map((text, at) => [at, "a", text])) };
    const { minerSetup, saved, mine } = await prepare({ files, ...options });
    const mined = [];
    for (const [at, part] of saved.entries())
      mined.push(await minePart(minerSetup, part, model, encodingStore({ data }, { market: "inns", upload }, at)));
    expect(mined).toEqual(await mine());
    return seen.filter((text) => TEXTS.includes(text));
  }

  expect(await encodedBy("first", TEXTS.slice(0, 4), { partReviews: 2 })).toEqual(TEXTS.slice(0, 4));
  const features = { ...FEATURES, food: { type: "opinion" } };
  expect(await encodedBy("second", TEXTS.toReversed(), { partReviews: 3, features })).toEqual([TEXTS[4]]);

  for (const { key } of await data.list("markets/inns/encoded/"))
    if (!key.endsWith(".keys")) await data.put(key, Buffer.from("damaged"));
  expect(await encodedBy("third", TEXTS, {})).toEqual(TEXTS);
});
