import Papa from "papaparse";
import { openMarket } from "../../../lib/markets/engine/index.ts";
import { assembleMarket } from "../../../lib/markets/indexing/assemble/assemble.ts";
import { minePart } from "../../../lib/markets/indexing/mine/mine-part.ts";
import { prepareMarket } from "../../../lib/markets/indexing/prepare.ts";
import { marketDefinitionSchema } from "../../../lib/markets/market-file/definition.ts";
import { memorySource } from "../../../lib/markets/tables/index.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";

export const csv = (...rows) => Papa.unparse(rows);

export const ITEMS = "id,name,price\na,Alder,100\nb,Birch,120\nc,Cedar,90\n";
export const REVIEWS = "id,item,text\n1,a,The staff were lovely.\n2,b,The room was dirty.\n";
export const REVIEW_COLUMNS = { file: "reviews.csv", item: "item", text: "text", id: "id" };
export const FEATURES = {
  price: { type: "numeric", better: "lower" },
  staff: { type: "opinion" },
  cleanliness: { type: "opinion" },
};

/** The first stage on files in memory. Whatever a test leaves out comes from a market of three hotels. */
export async function prepare({
  files = {},
  partReviews = undefined,
  onProgress = undefined,
  earlier = undefined,
  ...changes
} = {}) {
  const contents = { "items.csv": ITEMS, "reviews.csv": REVIEWS, ...files };
  const definition = marketDefinitionSchema.parse({
    market: "test",
    domain: "hotels",
    items: { file: "items.csv", id: "id", name: "name" },
    reviews: REVIEW_COLUMNS,
    features: FEATURES,
    ...changes,
  });
  const saved = [];
  const opened = [];
  const prepared = await prepareMarket({
    definition,
    open(name) {
      opened.push(name);
      return { ...memorySource(name, contents[name]), size: Buffer.byteLength(contents[name]) };
    },
    savePart: async (number, bytes) => {
      saved[number] = bytes;
    },
    partReviews,
    onProgress,
    earlier,
  });
  return {
    ...prepared,
    saved,
    opened,
    mine: () => Promise.all(saved.map((part) => minePart(prepared.minerSetup, part, languageModel))),
  };
}

export async function build(options = {}) {
  const { plan, mine } = await prepare(options);
  const built = await assembleMarket(plan, await mine());
  const finding = (code) => built.report.findings.find((found) => found.code === code);
  return { ...built, market: openMarket(built.index), finding };
}
