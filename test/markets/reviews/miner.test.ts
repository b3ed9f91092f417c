import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { encodeText } from "../../../lib/markets/reviews/encoding/clauses.ts";
import { openEncoded, packEncoded } from "../../../lib/markets/reviews/encoding/packed-clauses.ts";
import { createMiner, domainSpec, resolveSpec } from "../../../lib/markets/reviews/index.ts";
import { MAX_EVIDENCE_LENGTH } from "../../../lib/markets/reviews/limits.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";

const hotels = await createMiner(domainSpec("hotels"), languageModel);
const SIGNS = { positive: "+", negative: "-" };

/** The praise and complaints, such as "food- staff+". */
async function verdicts(review, miner = hotels) {
  const { opinions } = await miner.mine(typeof review === "string" ? { text: review } : review);
  return opinions
    .flatMap(({ feature, polarity }) => (SIGNS[polarity] ? feature + SIGNS[polarity] : []))
    .sort()
    .join(" ");
}

describe("reading", () => {
  it.each([
    ["en", "The staff were lovely, but the breakfast was terrible."],
    ["de", "Das Personal war sehr freundlich, aber das Frühstück war schrecklich."],
    ["ru", "Персонал очень приветливый, но завтрак ужасный."],
    ["zh", "前台服务很热情，但是早餐太难吃了。"],
    ["ar", "الموظفون لطفاء جدا لكن الفطور سيء للغاية"],
    ["tr", "Personel çok güler yüzlüydü ama kahvaltı berbattı."],
  ])("tells two opinions of one sentence apart, in %s", async (language, text) => {
    expect(await verdicts(text)).toBe("food- staff+");
    expect((await hotels.mine({ text })).language).toBe(language);
  });

  it("takes a plain fact for a mention, whatever the stars", async () => {
    for (const rating of [undefined, 0, 1]) {
      const { opinions } = await hotels.mine({ text: "Breakfast is served from seven.", rating });
      expect(opinions).toMatchObject([{ feature: "food", polarity: "neutral", confidence: 0 }]);
    }
  });

  it("needs only a topic's name, and hears a user's own word for another", async () => {
    const features = { work_life_balance: { type: "opinion" }, intranet: { type: "opinion", words: ["Zorblat"] } };
    const miner = await createMiner(resolveSpec({ features }), languageModel);
    expect(await verdicts("The work-life balance here is terrible, with endless overtime.", miner)).toBe(
      "work_life_balance-",
    );
    expect(await verdicts("Zorblat is awful.", miner)).toBe("intranet-");
  });

  it("lets a column of likes or dislikes judge a bare name, unless it plainly says otherwise", async () => {
    expect(await verdicts({ liked: "The staff", disliked: "The breakfast" })).toBe("food- staff+");
    expect(await verdicts({ liked: "No Positive", disliked: "Nothing, the staff were lovely" })).toBe("staff+");
  });

  it("leaves out an owner's reply", async () => {
    expect(await verdicts("Rude staff. Response from the owner: Our breakfast is excellent.")).toBe("staff-");
    expect(await verdicts({ title: "Host response", text: "The room was filthy." })).toContain("cleanliness-");
  });

  it("quotes the part of an endless sentence that holds the remark", async () => {
    const filler = "and then we went on to the next town by the coast road ".repeat(5);
    const { opinions } = await hotels.mine({ text: `${filler}the breakfast was absolutely terrible ${filler}` });
    expect(opinions.find(({ feature }) => feature === "food").sentence).toContain("breakfast was absolutely terrible");
  });
});

it("any text gives quotes that stand in it, and the same result from its stored encoding", async () => {
  const piece = fc.oneof(
    fc.constantFrom("Rude staff", "早餐很好", ", ", ". ", "\n", "😍", "…", "so dirty ".repeat(40), "x".repeat(400)),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const text = pieces.join("");
      const fresh = await hotels.mine({ text });
      for (const { sentence } of fresh.remarks) {
        expect(text).toContain(sentence.replace(/^…|…$/g, ""));
        expect(sentence.length).toBeLessThanOrEqual(MAX_EVIDENCE_LENGTH);
      }
      const stored = async (one) =>
        openEncoded(packEncoded(new Map([["key", await encodeText(languageModel, one)]])), new Set(["key"])).get("key");
      expect(await hotels.mine({ text }, stored)).toEqual(fresh);
    }),
    { seed: 1, numRuns: 30 },
  );
});
