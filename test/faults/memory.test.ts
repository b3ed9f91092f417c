import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { dynamoRecords } from "../../lib/platform/dynamo-records.ts";
import { REMOVE } from "../../lib/platform/records.ts";
import { startTestService, type TestService } from "../support/service.ts";
import { memoryBucket, memoryTable } from "./memory.ts";

let service: TestService;
beforeAll(async () => {
  service = await startTestService();
});
afterAll(() => service.close());

const ID = fc.constantFrom("a", "b/1", "b/2", "b-c/1");
const OPTIONS = fc.record(
  { after: ID, limit: fc.integer({ min: 1, max: 3 }), descending: fc.boolean() },
  { requiredKeys: [] },
);

function operations({ records, data }, place) {
  const key = (id) => ({ partition: place, id, format: 1 });
  const append = (id, text) => records.change(key(id), (seen = "") => seen + text);
  const file = (id) => `${place}/${id}`;
  const grow = async (id) =>
    data.put(file(id), Buffer.from(`${(await data.get(file(id)))?.length}`.padEnd(20 + writes++)));
  const stream = (id, { version }) => buffer(data.stream(file(id), version)).then(String, ({ name }) => name);
  const find = async (id) => (await data.list(`${place}/`)).find((blob) => blob.key === file(id));
  let writes = 0;
  return {
    append: (id) => append(id, "x"),
    race: (id) => Promise.all([append(id, "y"), append(id, "y")]).then(() => records.get(key(id))),
    remove: (id) => records.change(key(id), () => REMOVE),
    list: (id, options) => records.list(key(id), options),
    clear: () => records.clear(place),
    putFile: grow,
    removeFile: (id) => data.remove([file(id)]),
    listFiles: async () => (await data.list(`${place}/b/`)).map((blob) => [blob.key, blob.size]),
    async streamFile(id) {
      const pinned = await find(id);
      return pinned && [await stream(id, pinned), await grow(id), await stream(id, pinned)];
    },
  };
}

it("the stores in memory answer as the embedded service's do", async () => {
  const inMemory = { records: dynamoRecords(memoryTable(), "compset"), data: memoryBucket(Date.now) };
  const step = fc.tuple(fc.constantFrom(...Object.keys(operations(inMemory, ""))), ID, OPTIONS);
  let places = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 25 }), async (steps) => {
    const place = `place-${places++}`;
    const [real, model] = [service.platform, inMemory].map((stores) => operations(stores, place));
    for (const [name, ...call] of steps) expect(await model[name](...call)).toEqual(await real[name](...call));
  });
  await fc.assert(property, { numRuns: 12, seed: 1 });
});
