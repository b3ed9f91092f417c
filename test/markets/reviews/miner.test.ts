import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createMiner, domainSpec, resolveSpec } from "../../../lib/markets/reviews/index.ts";
import { MAX_EVIDENCE_LENGTH } from "../../../lib/markets/reviews/limits.ts";

const minerFor = (domain) => createMiner(domainSpec(domain));
const miners = Object.fromEntries(["hotels", "restaurants", "cameras", "recipes"].map((one) => [one, minerFor(one)]));
const { hotels } = miners;
const polarities = (miner, text, title?) =>
  Object.fromEntries(
    miner.mine({ text, title }).opinions.map(({ feature, polarity }) => [feature, polarity[0] + polarity[2]]),
  );
const [GOOD, BAD, NEUTRAL] = ["ps", "ng", "nu"];

describe.each([
  [
    "gives each feature the opinion nearest to it",
    [
      ["hotels", "The staff were wonderful and the breakfast was awful.", { staff: GOOD, food: BAD }],
      ["restaurants", "Terrible service, excellent food.", { service: BAD, food: GOOD }],
      ["hotels", "Breakfast, staff and location were all superb.", { food: GOOD, staff: GOOD, location: GOOD }],
      ["hotels", "Poor location The staff were lovely", { location: BAD, staff: GOOD }],
      ["hotels", "rooms were dirtyBreakfast was lovely", { cleanliness: BAD, food: GOOD }],
    ],
  ],
  [
    "turns negated opinions round",
    [
      ["hotels", "The room was not clean.", { cleanliness: BAD }],
      ["hotels", "The room wasn’t very clean or comfortable.", { cleanliness: BAD, comfort: BAD }],
      ["hotels", "the staff were n't helpful", { staff: BAD }],
      ["hotels", "The breakfast was not good.", { food: BAD }],
      ["hotels", "We had no problems with the staff.", { staff: GOOD }],
      ["hotels", "Not expensive, and never noisy.", { value: GOOD, quiet: GOOD }],
      ["hotels", "The location is not bad.", { location: GOOD }],
      ["hotels", "No complaints about the staff.", { staff: GOOD }],
      ["hotels", "Staff were not rude at all.", { staff: GOOD }],
      ["hotels", "Not too expensive.", { value: GOOD }],
      ["hotels", "The room was far from clean.", { cleanliness: BAD }],
      ["hotels", "The staff were anything but friendly.", { staff: BAD }],
      ["hotels", "There is no lift but the staff are great.", { staff: GOOD }],
    ],
  ],
  [
    "knows the negations that deny nothing",
    [
      ["hotels", "The staff could not have been more helpful.", { staff: GOOD }],
      ["hotels", "The location couldn't be better.", { location: GOOD }],
      ["hotels", "The service couldn't have been worse.", { staff: BAD }],
      ["hotels", "It was just as expected and the staff were great.", { staff: GOOD }],
      ["hotels", "Not only clean, but comfortable.", { cleanliness: GOOD, comfort: GOOD }],
    ],
  ],
  [
    "reads a contrast as two opinions",
    [
      ["restaurants", "The food was great but the service was slow.", { food: GOOD, service: BAD }],
      ["restaurants", "Although the waiter was rude, the pizza was superb.", { service: BAD, food: GOOD }],
      ["cameras", "Pros: zoom, lens. Cons: flash, menus.", { zoom: GOOD, lens: GOOD, flash: BAD, menus: BAD }],
    ],
  ],
  [
    "hears complaints in excesses and wishes",
    [
      ["hotels", "The mattress was too soft.", { comfort: BAD }],
      ["cameras", "The screen is too bright.", { screen: BAD }],
      ["restaurants", "The biryani is too good!", { food: GOOD }],
      ["hotels", "I wish the staff had been friendly.", { staff: BAD }],
      ["hotels", "The breakfast could have been better.", { food: BAD }],
    ],
  ],
  [
    "knows idioms",
    [
      ["hotels", "The staff went out of their way.", { staff: GOOD }],
      ["restaurants", "The dessert is to die for.", { food: GOOD }],
      ["restaurants", "The service leaves a lot to be desired.", { service: BAD }],
    ],
  ],
  [
    "finds features that are only implied",
    [
      ["hotels", "Spotless, if pricey.", { cleanliness: GOOD, value: BAD }],
      ["restaurants", "Overpriced.", { price: BAD }],
      ["recipes", "So easy, and delicious!", { ease: GOOD, taste: GOOD }],
    ],
  ],
  [
    "lets the feature decide what a relative word means",
    [
      ["cameras", "Long battery life.", { battery: GOOD }],
      ["restaurants", "A long wait.", { service: BAD }],
      ["cameras", "High resolution, high price.", { resolution: GOOD, cost: BAD }],
    ],
  ],
  [
    "takes a feature's bare name as the topic of the next sentence",
    [
      ["hotels", "Breakfast\nCold and stale.\nThe location\nSuperb!", { food: BAD, location: GOOD }],
      ["cameras", "Great camera, I love it. Battery. It drains in an hour.", { battery: BAD }],
      ["hotels", "Overpriced. We had a wonderful time.", { value: BAD }],
    ],
  ],
  [
    "reads words as people type them",
    [
      ["hotels", "BREAFAST WAS GOOOOOD", { food: GOOD }],
      ["restaurants", "The décor 👎", { atmosphere: BAD }],
    ],
  ],
  ["calls a bare mention neutral", [["hotels", "Breakfast is at eight.", { food: NEUTRAL }]]],
])("the miner %s", (_, cases) => {
  it.each(cases)("%s: %s", (domain, text, expected) => {
    expect(polarities(miners[domain], text)).toMatchObject(expected);
  });
});

describe("mentions", () => {
  it("leaves out phrases that mean something else", () => {
    expect(polarities(hotels, "The shuttle service took us there. There was a hair dryer.")).toEqual({});
  });

  it("counts a hint only beside an opinion", () => {
    expect(polarities(hotels, "We left the bags on the bed.")).toEqual({});
    expect(polarities(hotels, "A dirty sofa.")).toEqual({ cleanliness: BAD });
    expect(polarities(hotels, "The bed was awful.")).toEqual({ comfort: BAD });
  });

  it.each([
    ["hotels", "Breakfast was expensive.", { value: BAD }],
    ["hotels", "Excellent food just around the corner.", { location: GOOD }],
    ["hotels", "We didn't try the breakfast.", {}],
    ["hotels", "The taxi was expensive.", {}],
    ["hotels", "The street is very quiet.", { quiet: GOOD }],
    ["restaurants", "We asked twice for the bill.", {}],
  ])("leaves out a word that its company turns to another sense: %s: %s", (domain, text, expected) => {
    expect(polarities(miners[domain], text)).toEqual(expected);
  });

  it("keeps that word's sense in another clause, and the senses of the words beside it", () => {
    expect(polarities(hotels, "Breakfast was superb but expensive.")).toEqual({ food: GOOD, value: BAD });
    expect(polarities(hotels, "We came by taxi. Expensive hotel.")).toEqual({ value: BAD });
    expect(polarities(hotels, "Comfortable rooms on a quiet street.")).toEqual({ comfort: GOOD, quiet: GOOD });
  });

  it("never turns a market's own word to another sense", () => {
    const features = { food: { type: "opinion", words: ["Breakfast"] } } as const;
    const miner = createMiner(resolveSpec({ domain: "hotels", features }));
    expect(polarities(miner, "Breakfast was expensive.")).toEqual({ food: BAD });
  });

  it("answers for a feature that only the title names, and quotes the text", () => {
    expect(miners.cameras.mine({ text: "It is useless after dark.", title: "Autofocus" }).opinions).toMatchObject([
      { feature: "focus", polarity: "negative", sentence: "It is useless after dark." },
    ]);
  });

  it("doesn't take the last of the pros for the topic of the cons", () => {
    expect(polarities(miners.cameras, "Pros: great lens.\nZoom\nCons: weak flash.").zoom).not.toBe(BAD);
  });

  it("lets the text's own mention overrule a topic", () => {
    const text = "What a horrible, dreadful journey we had. We slept. The breakfast was good.";
    expect(polarities(hotels, text, "Breakfast")).toEqual({ food: GOOD });
  });

  it("reads the title as a sentence of its own", () => {
    expect(polarities(hotels, "clean room", "Would not")).toEqual({ cleanliness: GOOD });
    expect(polarities(hotels, "", "Rude staff")).toEqual({ staff: BAD });
  });

  it("lists needs of every type, and opinions for opinion features alone", () => {
    const features = {
      price: { type: "numeric" },
      has_wifi: { type: "binary" },
      sauna: { type: "binary", words: ["löyly"] },
      staff: { type: "opinion", words: ["porter"] },
    } as const;
    const miner = createMiner(resolveSpec({ domain: "hotels", features }));
    const { needs, opinions } = miner.mine({ text: "Kind porters. Expensive, but with internet and good loyly." });
    expect(needs.map((need) => miner.needs[need].feature)).toEqual(Object.keys(features));
    expect(opinions.map(({ feature }) => feature)).toEqual(["staff"]);
  });

  it("hears a market's own words in their other forms, and inside longer ones", () => {
    const features = Object.fromEntries(
      ["charge", "picture", "picture quality", "__proto__", "constructor"].map((name) => [name, { type: "opinion" }]),
    );
    const miner = createMiner(resolveSpec({ features }));
    expect(polarities(miner, "Charging is awful. Superb picture quality. A fine constructor.")).toMatchObject({
      charge: BAD,
      picture: GOOD,
      "picture quality": GOOD,
      constructor: GOOD,
    });
  });

  it("keeps to a market's own words when they disagree with the general vocabulary's", () => {
    const features = { support: { type: "opinion", words: ["arch"] } } as const;
    const miner = createMiner(resolveSpec({ features }));
    expect(polarities(miner, "Awful customer service.")).toEqual({});
  });
});

describe("evidence", () => {
  it("gives one net polarity, with the sentence that shows it best", () => {
    const text = "We met Mr. Oke of the staff at 9.30. The staff were rude and unhelpful! Nice view.";
    const [{ polarity, sentence }] = hotels.mine({ text }).opinions;
    expect([polarity, sentence]).toEqual(["negative", "The staff were rude and unhelpful!"]);
  });

  it("rates a plain sentence above a mixed one", () => {
    const confidence = (text) => hotels.mine({ text }).opinions[0].confidence;
    expect(confidence("The staff were kind and helpful.")).toBeGreaterThan(confidence("The staff were kind but slow."));
  });

  it("cuts a long sentence down to the part around the feature", () => {
    const padding = "and then we went on to somewhere else ".repeat(20);
    const [{ sentence }] = hotels.mine({ text: `${padding}the staff were rude ${padding}` }).opinions;
    expect(sentence).toMatch(/^….*the staff were rude.*…$/);
    expect(sentence.length).toBeLessThanOrEqual(MAX_EVIDENCE_LENGTH);
  });
});

describe("any text", () => {
  const pieces =
    "staff|clean|not|too|but|bed|quiet|street|Breakfast|great|rude|could|better|Cons:|. |, |-|'|\n|The|😍|long|out of their way";
  const text = fc
    .array(fc.oneof(fc.constantFrom(...pieces.split("|")), fc.string({ unit: "binary", maxLength: 4 })), {
      maxLength: 400,
      size: "large",
    })
    .map((parts) => parts.join(" "));

  it("gives a result that doesn't depend on the reviews before it", () => {
    const other = minerFor("hotels");
    fc.assert(
      fc.property(text, text, (earlier, review) => {
        hotels.mine({ text: earlier });
        other.mine({ text: "" });
        expect(hotels.mine({ text: review })).toEqual(other.mine({ text: review }));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it("gives whole, short quotations from the text, with confidences from 0 to 1", () => {
    fc.assert(
      fc.property(text, (review) => {
        for (const { sentence, confidence } of hotels.mine({ text: review }).opinions) {
          expect(review).toContain(sentence.replace(/^…|…$/g, ""));
          expect(sentence.isWellFormed() && sentence.length <= MAX_EVIDENCE_LENGTH).toBe(true);
          expect(confidence >= 0 && confidence <= 1).toBe(true);
        }
      }),
      { seed: 2, numRuns: 200 },
    );
  });

  it("copes with a megabyte without a full stop or without a space", () => {
    expect(polarities(hotels, "very rude staff ".repeat(60_000))).toEqual({ staff: BAD });
    expect(polarities(hotels, "abcDef".repeat(160_000))).toEqual({});
  });
});
