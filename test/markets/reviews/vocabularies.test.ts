import { describe, expect, it } from "vitest";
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
});
