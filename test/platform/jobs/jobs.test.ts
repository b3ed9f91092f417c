import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { InputError } from "../../../lib/core/errors.ts";
import { cancelJob, readJob, startJob } from "../../../lib/platform/jobs/jobs.ts";
import { jobRunner, partRunner } from "../../../lib/platform/jobs/run-job.ts";
import { sweepJobs } from "../../../lib/platform/jobs/sweep-jobs.ts";
import { startTestService, type TestService } from "../../support/service.ts";

let service: TestService;
beforeAll(async () => {
  service = await startTestService();
});
afterAll(() => service.close());

const counting = {
  kind: "counting",
  async step({ input, number, carried = 0, saveFile }) {
    if (input < 0) throw new InputError("Count upwards.");
    await saveFile({ name: `${number}.txt`, type: "text/plain", bytes: Buffer.from(`step ${number}`) });
    return number < input ? { carry: carried + number } : { result: carried + number };
  },
};

/** Adds up the numbers below its input, each from a part of its own. */
const summing = {
  kind: "summing",
  async step({ input, number, scratch }, { data }) {
    if (number === 0) return { carry: "ready", parts: input };
    const parts = await Promise.all((await data.list(scratch)).map(({ key }) => data.get(key)));
    return { result: parts.reduce((sum, [value]) => sum + value, 0) };
  },
  part: ({ number, scratch }, { data }) => data.put(scratch + number, Uint8Array.of(number)),
};

/** The service's storage, with a queue and a clock in the test's hands. */
function bench() {
  const sent = [];
  const time = { now: Date.now() };
  const queues = { send: async (_queue, messages) => sent.push(...messages) };
  const platform = { ...service.platform, queues, clock: { now: () => time.now } };
  const deliver = (message, kinds = [counting, summing]) =>
    ("part" in message ? partRunner : jobRunner)(kinds)(message, platform, {
      attempt: 1,
      deadline: time.now + 900_000,
    });
  return { sent, time, platform, deliver };
}

describe("a job", () => {
  it("runs each step once though every message comes twice, and offers its files in order", async () => {
    const { sent, platform, deliver } = bench();
    const { id } = await startJob(platform, { kind: "counting", input: 3 });
    for (const message of sent) for (const _ of [1, 2]) await deliver(message);
    const { state, result, files } = await readJob(platform, id);
    expect({ state, result }).toEqual({ state: "done", result: 6 });
    const texts = await Promise.all(files.map(async ({ url }) => (await fetch(url)).text()));
    expect(texts).toEqual(["step 0", "step 1", "step 2", "step 3"]);
  });

  it.each([1, 8, 21])("waits for each of %i parts, in whatever order and however often they come", async (input) => {
    const { sent, platform, deliver } = bench();
    const { id } = await startJob(platform, { kind: "summing", input });
    const seen = new Set();
    while (sent.length > 0) {
      const message = sent.pop();
      if (!seen.has(JSON.stringify(message))) sent.unshift(message);
      seen.add(JSON.stringify(message));
      await deliver(message);
    }
    expect(await readJob(platform, id)).toMatchObject({ state: "done", result: (input * (input - 1)) / 2 });
  });

  it("with few parts ends long before two with many that began first", async () => {
    const { sent, platform, deliver } = bench();
    const jobs = [];
    for (const input of [200, 200, 2]) jobs.push(await startJob(platform, { kind: "summing", input }));
    while ((await readJob(platform, jobs[2].id)).state !== "done") await deliver(sent.shift());
    for (const { id } of jobs.slice(0, 2)) {
      expect((await readJob(platform, id)).progress).toBeLessThan(0.1);
      await cancelJob(platform, id);
    }
    for (const message of sent) await deliver(message);
    expect(await platform.data.list(`jobs/${jobs[0].id}/`)).toEqual([]);
  });

  it("that is cancelled stops in mid-step and leaves no file, but one that is done stays done", async () => {
    const { sent, platform, deliver } = bench();
    const cancel = (id) => service.client.post(`/v1/jobs/${id}/cancel`);
    const { id } = await startJob(platform, { kind: "endless", input: null });
    const endless = {
      kind: "endless",
      async step({ saveFile, showProgress }) {
        await cancel(id);
        await saveFile({ name: "late.txt", type: "text/plain", bytes: Buffer.from("late") });
        for (;;) await showProgress(0.5);
      },
    };
    await deliver(sent.pop(), [endless]);
    expect((await service.client.get("/v1/jobs")).jobs).toContainEqual(
      expect.objectContaining({ id, state: "failed", error: expect.objectContaining({ code: "cancelled" }) }),
    );
    expect(await platform.data.list(`jobs/${id}/`)).toEqual([]);

    const quick = await startJob(platform, { kind: "counting", input: 0 });
    await deliver(sent.pop());
    expect(await cancel(quick.id)).toMatchObject({ state: "done", files: [{ name: "0.txt" }] });
  });

  it("fails at once on bad input", async () => {
    const { sent, platform, deliver } = bench();
    const { id } = await startJob(platform, { kind: "counting", input: -1 });
    await deliver(sent[0]);
    expect(await readJob(platform, id)).toMatchObject({ state: "failed", error: { message: "Count upwards." } });
  });

  it("whose messages are lost is restarted, then failed, and a day later deleted", async () => {
    const { sent, time, platform } = bench();
    const { id } = await startJob(platform, { kind: "counting", input: 1 });
    const sweepAfter = (minutes: number) => {
      time.now += minutes * 60_000;
      return sweepJobs(platform);
    };
    for (let sweep = 0; sweep < 4; sweep++) await sweepAfter(21);
    expect(sent).toEqual(Array(4).fill({ id, step: 0 }));
    expect(await readJob(platform, id)).toMatchObject({ state: "failed", error: { code: "stalled" } });
    await sweepAfter(25 * 60);
    await expect(readJob(platform, id)).rejects.toThrow("There is no job");
    expect(await platform.data.list("jobs/")).toEqual([]);
  });
});
