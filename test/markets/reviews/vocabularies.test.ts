import { describe, expect, it } from "vitest";
import { DOMAINS } from "../../../lib/markets/market-file/definition.ts";
import * as reviews from "../../../lib/markets/reviews/index.ts";

describe("vocabularies", () => {
  it.each([
    ["hotels", "facilities, activities, services, location, cleanliness, staff, comfort, value, food"],
    ["restaurants", "cuisine types, meal types, activity types, food, service, value-for-money, atmosphere, price"],
    [
      "cameras",
      "resolution, shutter speed, zoom, price, manual, photos, video, design, flash, focus, menu options, lcd screen, " +
        "size, features, lens, warranty, colors, stabilization, battery life, cost",
    ],
    [
      "recipes",
      "Energ_Kcal, Lipid_Tot_(g), cholesterol, Sodium (mg), potassium, carb, fiber, protein, Vit_A_IU, Vit_B12_(µg), " +
        "vitaminC, vitamin E, calcium, copper, folate, magnesium, niacin, phosphorus, riboflavin, selenium, thiamin, zinc",
    ],
  ])("%s knows the paper's features by their usual names", (domain, names) => {
    expect(names.split(", ").filter((name) => !reviews.findVocabularyFeature(domain, name))).toEqual([]);
  });

  it.each(DOMAINS)("%s hears each of its own words, and judges its implicit ones as listed", (domain) => {
    const spec = reviews.domainSpec(domain);
    const miner = reviews.createMiner(spec);
    const wrong = spec.features.flatMap(({ name, words, praise, complaints }) => {
      const heard = (phrase) =>
        miner.mine({ text: `It is: ${phrase}` }).opinions.find(({ feature }) => feature === name)?.polarity;
      return [
        ...words.filter((phrase) => !heard(phrase)),
        ...praise.filter((phrase) => heard(phrase) !== "positive"),
        ...complaints.filter((phrase) => heard(phrase) !== "negative"),
      ];
    });
    expect(wrong).toEqual([]);
  });
});

describe("guessing the domain", () => {
  it.each([
    ["hotels", ["Nice hotel with a grand lobby.", "Breakfast was cold.", "Reception lost our key."]],
    ["rentals", ["A responsive host.", "Great place, and a cozy apartment.", "The room was as described."]],
    ["restaurants", ["We ordered too much food.", "A short menu.", "Our waiter was new."]],
    ["cameras", ["The camera has a long zoom.", "Soft lens.", "Weak flash."]],
    ["recipes", ["Great recipe.", "I added a cup of milk.", "It turned out dry."]],
    ["apps", ["The app crashes.", "I can't log in since the update.", "Too many ads."]],
    ["software", ["Our team loves the integrations.", "A steep learning curve.", "The dashboard helps our workflow."]],
    ["electronics", ["The phone has a good camera.", "The battery died.", "A dim screen and a slow charger."]],
    ["groceries", ["A rich flavor.", "Creamy ice cream with big chunks.", "Too much sugar."]],
    ["services", ["My appointment was on time.", "A knowledgeable mechanic.", "Very professional."]],
    ["hotels", ["El hotel es bonito.", "Das Frühstück war gut.", "La réception est aimable."]],
    [undefined, ["My cat likes this food.", "Good food for the price.", "Dry food, fine."]],
    [undefined, ["The saddle is hard.", "Brakes squeal.", "A light frame."]],
    [undefined, []],
  ])("gives %s", (domain, texts) => expect(reviews.guessDomain(texts)?.domain).toBe(domain));
});
