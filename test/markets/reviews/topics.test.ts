import { describe, expect, it } from "vitest";
import { createMiner, findTopics, resolveSpec } from "../../../lib/markets/reviews/index.ts";

const namesIn = (texts, options = {}) =>
  findTopics(texts, options)
    .map(({ name }) => name)
    .sort();

describe("finding topics", () => {
  it("finds the parts that reviewers judge, and not the item itself", () => {
    const texts = [
      "I love this bike. The mudguards are superb, and it has great brakes.",
      "This bike is a joy. The brakes are weak, though. I rode to Leeds on Monday.",
      "The mudguards are awful, but the gear shifter is smooth.",
      "This bike is great. The gear shifter is awful. I rode home.",
      "The problem is the weather. The problem is annoying.",
    ];
    expect(namesIn(texts)).toEqual(["brakes", "gear_shifter", "mudguards"]);
  });

  it("hears the thesaurus by name where a domain fits loosely, though fragments have no articles", () => {
    const texts = ["Friendly staff. Poor salary.", "Low salary.", "Great culture, rude staff.", "Terrible culture."];
    expect(namesIn(texts, { domain: "services" })).toEqual(["culture", "salary", "staff"]);
  });

  it("drafts no topic that is heard only by words borrowed from another trade", () => {
    const course = [
      "The videos are great.",
      "The videos are awful.",
      "The material is excellent.",
      "The material is poor.",
    ];
    expect(namesIn(course)).toEqual(["material", "videos"]);
    expect(namesIn([...course.slice(0, 2), "The camera is great.", "The camera is poor."])).toEqual(["camera"]);
  });

  it("joins synonyms under the name that reviewers use most", () => {
    const texts = [
      "The teacher is great.",
      "The teacher is superb.",
      "The instructor is dull.",
      "The professor is clear.",
    ];
    const [topic, ...others] = findTopics(texts);
    expect(topic).toMatchObject({ name: "teacher", share: 1 });
    expect(others).toEqual([]);
    const miner = createMiner(resolveSpec({ features: { teacher: { type: "opinion" } } }));
    expect(miner.mine({ text: "A brilliant tutor." }).opinions).toHaveLength(1);
  });

  it("leaves apart the synonyms that a market file tells apart", () => {
    const miner = createMiner(resolveSpec({ features: { teacher: { type: "opinion" }, tutor: { type: "opinion" } } }));
    expect(miner.mine({ text: "A brilliant tutor." }).opinions.map(({ feature }) => feature)).toEqual(["tutor"]);
  });

  it("hears what is said by a verb or an adjective", () => {
    const texts = ["It keeps crashing.", "Crashes all the time.", "So slow.", "Very slow."];
    expect(namesIn(texts)).toEqual(["reliability", "speed"]);
  });

  it("spells a topic as people do", () => {
    const texts = [
      "The cookies are stale.",
      "The cookies are superb.",
      "The flavour is great.",
      "The flavour is awful.",
    ];
    expect(namesIn(texts)).toEqual(["cookies", "flavour"]);
  });

  it("drafts no topic that reviewers only name, nor one that is the items' name", () => {
    const texts = ["The camera is great.", "The camera is poor.", "It came with a battery.", "I took the battery out."];
    expect(namesIn(texts)).toEqual(["camera"]);
    expect(namesIn(texts, { itemNames: ["Acme Camera 1", "Bolt Camera"] })).toEqual([]);
  });

  it("finds nothing in no reviews", () => expect(findTopics([])).toEqual([]));
});
