import { describe, expect, it } from "vitest";
import { mined, verdicts } from "./support.ts";

describe.each([
  [
    "another product, or the past",
    [
      ["cameras", "It replaces our bulky old one", ""],
      ["cameras", "My old Sony was heavy and expensive, but the zoom on this one is superb.", "zoom+"],
      ["cameras", "The Nikon I had before had terrible battery life.", ""],
      ["cameras", "A better screen than my phone, which has a dreadful battery.", "screen+"],
      ["cameras", "Unlike my last camera, the flash is weak.", "flash-"],
      ["cameras", "Many people have complained that the menus are slow.", ""],
      ["hotels", "Reviews said the staff were rude. The staff were lovely.", "staff+"],
    ],
  ],
  [
    "the word, but not the subject",
    [
      [undefined, "An error keeps filling the screen", "screen0"],
      [undefined, "It crashed and I was left staring at the screen.", "screen0"],
      ["hotels", "Charming staff.", "staff+"],
      ["cameras", "The zoom is clunky.", "zoom-"],
      ["cameras", "The accessories are very expensive.", ""],
      ["cameras", "I left my heavy old gear at home.", ""],
      ["electronics", "The buttons are too small.", "buttons-"],
      [undefined, "cheap plastic", "durability-"],
    ],
  ],
  [
    "a concession or a double negative",
    [
      ["cameras", "Dearer than most, but worth every penny", "cost+"],
      ["cameras", "Worth every penny, though pricey.", "cost+"],
      ["cameras", "It's hard not to take a good picture", "photos+"],
      ["cameras", "It is hard to take a bad picture.", "photos+"],
      ["cameras", "It is hard to take a good picture.", "photos-"],
      ["apps", "It doesn't work well.", "reliability-"],
      ["cameras", "The battery isn't as good as promised.", "battery-"],
      ["cameras", "The zoom is not nearly as bad as I was told.", "zoom+"],
      ["hotels", "The sheets were clean and free of hair and stains.", "cleanliness+"],
      ["hotels", "The staff fixed the problem.", "staff+"],
    ],
  ],
  [
    "two in one breath",
    [
      ["hotels", "Dirty bathroom, great location", "bathroom- cleanliness- location+"],
      ["hotels", "great location dirty bathroom", "bathroom- cleanliness- location+"],
      ["hotels", "Rude staff and lovely breakfast", "food+ staff-"],
      ["hotels", "Breakfast was awful and expensive", "food- value-"],
      ["hotels", "very noisy", "quiet-"],
    ],
  ],
  [
    "an owner's reply",
    [
      ["hotels", "Dirty room. Response from the owner: our spotless rooms have friendly staff.", "cleanliness-"],
      ["hotels", "Dirty room\n\nResponse from the owner 2 months ago\nOur rooms are spotless.", "cleanliness-"],
      ["hotels", "Dirty room Management response: our rooms are spotless.", "cleanliness-"],
      ["hotels", "Chambre sale. Réponse du propriétaire : notre personnel est adorable.", "cleanliness-"],
      ["hotels", "Response from the host was quick: a lovely breakfast too.", "food+ staff+"],
    ],
  ],
  [
    "marks and typed faces",
    [
      ["restaurants", "Food: 5/5, Service: 1/5", "food+ service-"],
      ["restaurants", "Food 4.5/5 Ambience 2/10 Service 3/5", "atmosphere- food+ service0"],
      ["restaurants", "Food: 2\nService: 5", "food- service+"],
      ["restaurants", "1/5 for service and 5/5 for food", "food+ service-"],
      ["restaurants", "Food ★★★★★ Service ★☆☆☆☆", "food+ service-"],
      ["restaurants", "The food :) the service :(", "food+ service-"],
    ],
  ],
  [
    "likes and dislikes",
    [
      ["hotels", { liked: "Location", disliked: "the bed and the breakfast" }, "comfort- food- location+"],
      ["hotels", { disliked: "More comfortable pillows" }, "comfort-"],
      ["hotels", { disliked: "Nothing, the breakfast was lovely" }, "food+"],
      ["hotels", { disliked: "I can't think of anything, friendly staff" }, "staff+"],
      ["hotels", { disliked: "Nothing really except the breakfast" }, "food-"],
      ["hotels", { disliked: "Room was clean but the shower didn t work" }, "bathroom- cleanliness+"],
      ["hotels", { liked: "Rude staff" }, "staff-"],
      ["hotels", { liked: "Die Lage", disliked: "Das Frühstück" }, "food- location+"],
      ["hotels", "Pros:\n- location\n- staff\nCons:\n- breakfast", "food- location+ staff+"],
    ],
  ],
])("reading %s", (_, cases) => {
  it.each(cases)("%s: %j", (domain, review, expected) => expect(verdicts(domain, review)).toBe(expected));
});

describe("a plain statement", () => {
  it.each([
    [undefined, "We had it as a treat after supper"],
    ["hotels", "Breakfast is at eight."],
  ])("is no complaint, even with one star: %s: %s", (domain, text) => {
    const { opinions } = mined(domain, { text, rating: 0 });
    expect(opinions).toMatchObject([{ polarity: expect.not.stringMatching("negative"), sure: false }]);
  });
});

describe("fillers", () => {
  it.each(["No Negative", " Nothing ", "n/a", "-", "Rien à signaler.", "nvt", "Nichts!", "Nada"])(
    "%j says nothing",
    (filler) => {
      expect(mined("hotels", { liked: "Ubicación", disliked: filler })).toEqual(
        mined("hotels", { liked: "Ubicación" }),
      );
    },
  );
});

describe("confidence", () => {
  const opinion = (review) => mined("cameras", review).opinions[0];

  it("is enough to quote a plain complaint, and not a doubtful one", () => {
    expect(opinion("The battery is dreadful.")).toMatchObject({ polarity: "negative", sure: true });
    expect(opinion("I had to take the battery out to stop the horrible noise.").sure).toBe(false);
  });

  it("is not enough to quote a word of praise that stands in a complaint", () => {
    const { opinions } = mined("cameras", { text: "Awful, useless and broken, like every pocketable toy", rating: 0 });
    expect(opinions).toMatchObject([{ feature: "size", sure: false }]);
  });

  it("rises with a rating that agrees", () => {
    const [one, none, five] = [0, undefined, 1].map((rating) => opinion({ text: "The zoom is slow.", rating }));
    expect(one.confidence).toBeGreaterThan(none.confidence);
    expect(none.confidence).toBeGreaterThan(five.confidence);
    expect(five.polarity).toBe("negative");
  });

  it("picks the clearest of a review's sentences", () => {
    const text = "I wasted an hour trying to get the battery out. The battery is useless.";
    expect(opinion(text).sentence).toBe("The battery is useless.");
  });
});
