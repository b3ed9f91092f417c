import { beforeAll, describe, expect, it } from "vitest";
import { FAULTS, noFaults, oneFault } from "./dice.ts";
import { exportStory, growthStory } from "./growth-story.ts";
import { learnAnswers, marketStory } from "./market-story.ts";
import { sendingStory } from "./sending-story.ts";
import { Simulation } from "./simulation.ts";
import { watchStory } from "./watch-story.ts";

const { SCHEDULES = 200, SEED } = process.env;
const seeds = SEED ? [Number(SEED)] : Array.from({ length: Number(SCHEDULES) }, (_, seed) => seed + 1);
const NO_TIME_LIMIT = 0;

async function play(sim, story, name) {
  try {
    const outcome = await sim.run(story);
    expect(sim.unprovoked).toEqual([]);
    expect(JSON.stringify(sim.log)).not.toContain("Access denied");
    return outcome;
  } catch (error) {
    error.message = `${name}: ${error.message}`;
    throw error;
  } finally {
    if (SEED) console.log(sim.trace.join("\n"));
  }
}

const TURNS = [marketStory, watchStory, growthStory, sendingStory];
/** An export large enough to spread takes the time of several other stories. */
const storyOf = (seed: number) => (seed % 20 === 5 ? exportStory : TURNS[(seed + 3) % TURNS.length]);
const playSeed = (sim, seed) => play(sim, storyOf(seed), `SEED=${seed}`);

beforeAll(learnAnswers);

it("keeps its promises under seeded faults", { timeout: NO_TIME_LIMIT }, async () => {
  const tally = {};
  for (const seed of seeds) {
    const sim = new Simulation(seed);
    const outcome = await playSeed(sim, seed);
    for (const name of [outcome, ...sim.injected]) tally[name] = (tally[name] ?? 0) + 1;
  }
  if (process.env.SCHEDULES) console.log(tally);
  const outcomes = ["ready", "deleted", "reported", "grown", "sent", "exported"];
  if (!SEED) expect(Object.keys(tally)).toEqual(expect.arrayContaining([...FAULTS, ...outcomes]));
});

describe.skipIf(SEED).each([
  ["an upload", (sim) => marketStory(sim, [["upload"]]), "ready", ["lost", "repeated"]],
  ["a deletion", (sim) => marketStory(sim, [["delete"]]), "deleted", []],
  ["a run", (sim) => watchStory(sim, { rounds: 1, isDeleted: false }), "reported", ["lost", "repeated"]],
])("%s", (_, story, outcome, faultsOfMessages) => {
  const faults = ["crash before", "crash after", ...faultsOfMessages];
  it.each(faults)("survives the fault '%s' at each place in turn", { timeout: NO_TIME_LIMIT }, async (fault) => {
    for (let place = 0; ; place++) {
      const sim = new Simulation(0, oneFault(fault, place));
      expect(await play(sim, story, `Place ${place}`)).toBe(outcome);
      if (sim.injected.length === 0) return expect(place).toBeGreaterThan(5);
    }
  });
});

describe.skipIf(SEED)("just before any write of a build", () => {
  it.each([
    ["upload", "ready"],
    ["delete", "deleted"],
  ])("a second user's %s has the last word", { timeout: NO_TIME_LIMIT }, async (action, outcome) => {
    // The first write is the first upload's announcement, and a build makes about 30.
    for (let write = 2; write <= 35; write++) {
      const story = (sim) => marketStory(sim, [["upload"], [action]], write);
      expect(await play(new Simulation(0, noFaults), story, `Write ${write}`)).toBe(outcome);
    }
  });
});

describe.skipIf(SEED)("the simulation", () => {
  it.each([1, 2, 3, 4])("repeats itself exactly under seed %i", async (seed) => {
    const [first, second] = [new Simulation(seed), new Simulation(seed)];
    for (const sim of [first, second]) await playSeed(sim, seed);
    expect(second.trace).toEqual(first.trace);
  });
});
