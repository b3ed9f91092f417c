import { afterAll, beforeAll, expect, it } from "vitest";
import { exportCsv, type Market, rivalOf } from "../../../lib/markets/engine/index.ts";
import { openServed } from "../../../lib/markets/service/served.ts";
import { memorySource, readTable } from "../../../lib/markets/tables/index.ts";
import { startTestService } from "../../support/service.ts";

const COUNT = 2100;
const idOf = (at) => `9123456789012${String(at).padStart(5, "0")}`;
let service: Awaited<ReturnType<typeof startTestService>>;
let market: Market;
beforeAll(async () => {
  service = await startTestService();
  await service.upload({
    "market.yaml": "market: shop\nitems: { file: items.csv, id: id }\nfeatures: { price: { type: numeric } }\n",
    "items.csv": `id,price\n${Array.from({ length: COUNT }, (_, at) => `${idOf(at)},${10 + ((at * 37) % COUNT)}\n`).join("")}`,
  });
  ({ market } = await openServed(service.platform, "shop"));
});
afterAll(() => service.close());

async function finish(route, body) {
  const { result, files } = await service.reader.finish(await service.reader.post(`/v1/markets/shop/${route}`, body));
  const bytes = Buffer.from(await (await service.reader.transfer(files[0].url)).arrayBuffer());
  return { result, names: files.map(({ name }) => name), bytes };
}

it("joins an export that was spread over functions into the file that one pass gives", async () => {
  const { result, names, bytes } = await finish("exports", { k: 2, where: ["price>=100"] });
  expect(result).toMatchObject({ by: "closest", items: COUNT, rows: 2 * COUNT, narrowing: ["price>=100"] });
  expect(names).toEqual(["shop-top-2-by-closest-narrowed.csv"]);
  expect(bytes.toString()).toBe(`\ufeff${[...exportCsv(market, { k: 2, where: ["price>=100"] })].join("")}`);
});

it("finds who lists an item across the parts, and keeps long ids whole in a workbook", async () => {
  const question = { item: idOf(2000), k: 20 };
  const { result, names, bytes } = await finish("rival-of", { ...question, format: "xlsx" });
  expect(result).toMatchObject(rivalOf(market, question));
  const table = await readTable(memorySource(names[0], bytes));
  const rivals = [];
  for await (const rows of table.batches()) rivals.push(...rows.map(({ cells }) => cells[table.indexOf("rival_id")]));
  expect(result.total).toBeGreaterThan(10);
  expect(rivals).toEqual(Array(result.total).fill(question.item));
});
