import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { FormatTooNewError, LimitError } from "../../lib/core/errors.ts";
import { restrict } from "../../lib/hosts/embedded/restrict.ts";
import { outwaitReaders, readRecent } from "../../lib/platform/recent.ts";
import { REMOVE } from "../../lib/platform/records.ts";
import { startTestService, type TestService } from "../support/service.ts";

let service: TestService;
beforeAll(async () => {
  service = await startTestService();
});
afterAll(() => service.close());

const key = (partition: string, id = "one", format = 1) => ({ partition, id, format });

describe("records", () => {
  it("lose no edit when many writers race", async () => {
    const { records } = service.platform;
    const numbers = Array.from({ length: 20 }, (_, at) => at);
    await Promise.all(numbers.map((number) => records.change<number[]>(key("race"), (seen = []) => [...seen, number])));
    expect((await records.get<number[]>(key("race")))?.sort((a, b) => a - b)).toEqual(numbers);
  });

  it("are listed whole across DynamoDB's pages of 1 MB, and in pages of our own", async () => {
    const { records } = service.platform;
    for (const id of "abcdefg") await records.change(key("big", id), () => id.repeat(300_000));
    const initials = async (options = {}) =>
      (await records.list<string>(key("big"), options)).map((text) => text[0]).join("");
    expect(await initials()).toBe("abcdefg");
    expect(await initials({ after: "a", limit: 5 })).toBe("bcdef");
    expect(await initials({ after: "d", descending: true })).toBe("cba");
    await records.change(key("big", "c"), () => REMOVE);
    expect(await initials()).toBe("abdefg");
    await records.clear("big");
    expect(await initials()).toBe("");
  });

  it("refuse what DynamoDB would, counting bytes", async () => {
    await expect(service.platform.records.change(key("huge"), () => "€".repeat(140_000))).rejects.toThrow(LimitError);
  });

  it("that a later release wrote are neither read nor overwritten", async () => {
    const { records } = service.platform;
    await records.change(key("later", "one", 2), () => "new");
    await expect(records.get(key("later"))).rejects.toThrow(FormatTooNewError);
    await expect(records.change(key("later"), () => "old")).rejects.toThrow(FormatTooNewError);
  });

  it("are fresh for every reader once the writer has waited", async () => {
    const { platform } = service;
    await platform.records.change(key("recent"), () => "before");
    expect(await readRecent(platform, key("recent"))).toBe("before");
    await platform.records.change(key("recent"), () => "after");
    await outwaitReaders(platform);
    expect(await readRecent(platform, key("recent"))).toBe("after");
  });
});

describe("a function's declared access", () => {
  it("holds in the embedded runtime too", async () => {
    const topK = restrict(service.platform, "top-k");
    expect(await topK.data.get("markets/none/index")).toBeUndefined();
    await expect(topK.data.put("markets/none/index", new Uint8Array())).rejects.toThrow("Access denied");
    await expect(topK.records.change(key("markets"), () => ({}))).rejects.toThrow("Access denied");
    await expect(topK.records.get(key("watches"))).rejects.toThrow("Access denied");
    await expect(topK.queues.send("jobs", [{}])).rejects.toThrow("Access denied");
  });
});
