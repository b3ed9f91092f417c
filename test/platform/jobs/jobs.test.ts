import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { InputError } from "../../../lib/core/errors.ts";
import { readJob, startJob } from "../../../lib/platform/jobs/jobs.ts";
import { jobRunner } from "../../../lib/platform/jobs/run-job.ts";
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

/** The service's storage, with a queue and a clock in the test's hands. */
function bench() {
  const sent = [];
  const time = { now: Date.now() };
  const queues = { send: async (_queue, messages) => sent.push(...messages) };
  const platform = { ...service.platform, queues, clock: { now: () => time.now } };
  const deliver = (message) => jobRunner([counting])(message, platform, { attempt: 1, deadline: time.now + 900_000 });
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
