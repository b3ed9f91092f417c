import fc from "fast-check";
import { describe, expect, it } from "vitest";
import files from "../../../lib/markets/reviews/data/languages/index.ts";
import { createMiner, resolveSpec } from "../../../lib/markets/reviews/index.ts";
import { mined, verdicts } from "./support.ts";

describe("reading other languages", () => {
  it.each([
    [
      "es",
      "hotels",
      "Habitación muy limpia, pero se oía todo. El desayuno, bastante flojo.",
      "cleanliness+ food- quiet-",
    ],
    ["es", "restaurants", "La comida no estaba nada mal y los camareros amabilísimos", "food+ service+"],
    ["es", "electronics", "La bateria no dura nada", "battery-"],
    ["fr", "hotels", "La salle de bain n'était pas très propre. Accueil chaleureux.", "bathroom- cleanliness- staff+"],
    ["fr", "rentals", "Logement conforme à la description, hôte très réactive", "accuracy+ host+"],
    ["fr", "restaurants", "Personnel peu aimable, et c’est hors de prix", "price- service- value-"],
    ["de", "hotels", "Das Frühstücksbuffet war reichhaltig, das Zimmer leider hellhörig.", "food+ quiet-"],
    ["de", "hotels", "Betten zu weich. Fruehstueck unappetitlich.", "comfort- food-"],
    ["de", "restaurants", "Den Wein empfehlen wir nicht.", "drinks- food-"],
    ["de", "hotels", "Preis-Leistung stimmt hier überhaupt nicht.", "value-"],
    [
      "es",
      "electronics",
      "El lector de huella es muy lento y el vendedor fue muy amable",
      "fingerprint- seller+ speed-",
    ],
    ["pt", "hotels", "Café da manhã maravilhoso. O quarto tinha cheiro de mofo.", "cleanliness- food+"],
    ["pt", "restaurants", "Comida fria e atendimento demorado", "food- service-"],
    [
      "nl",
      "hotels",
      "Prima ligging. Het ontbijt viel tegen en de bedden waren veel te hard.",
      "comfort- food- location+",
    ],
    ["nl", undefined, "Snelle levering maar de klantenservice is waardeloos", "shipping+ support-"],
    ["it", "hotels", "Camera pulitissima. Colazione scarsa e personale poco disponibile.", "cleanliness+ food- staff-"],
  ])("%s, %s: %s", (language, domain, text, expected) => {
    expect(mined(domain, text).language).toBe(language);
    expect(verdicts(domain, text)).toBe(expected);
  });

  it("quotes the review's own words", () => {
    const [{ sentence }] = mined("hotels", "Nous sommes arrivés tard. L'accueil était odieux ! Tant pis.").opinions;
    expect(sentence).toBe("L'accueil était odieux");
  });

  it("hears a market's own words in the review's language and in English", () => {
    const features = { terrace: { type: "opinion", words: ["terrace"] }, desayuno: { type: "opinion" } };
    const { opinions } = createMiner(resolveSpec({ features })).mine({
      text: "La terraza es preciosa pero el desayuno es malo",
    });
    expect(opinions.map(({ polarity }) => polarity)).toEqual(["positive", "negative"]);
  });

  it.each(Object.entries(files))("%s quotes only what is written, in any jumble of its words", (_, file) => {
    const words = [file.words, file.nouns, file.adjectives, file.verbs].flatMap((kind) =>
      Object.values(kind).flatMap((list) => list.split(/[, |]+/)),
    );
    const jumble = fc.array(fc.constantFrom(...words, ".", ",", "l'", ":)"), { maxLength: 80, size: "max" });
    fc.assert(
      fc.property(jumble, (parts) => {
        const text = parts.join(" ");
        for (const { sentence } of mined("hotels", text).opinions)
          expect(text).toContain(sentence.replace(/^…|…$/g, ""));
      }),
      { seed: 3, numRuns: 50 },
    );
  });
});

describe("telling the language", () => {
  it.each(["房间很干净，位置很好", "Отличный сервис", "Staff ramah", "Rent og pent, god service", "Dobra lokalizacja"])(
    "reads nothing in %s",
    (text) => expect(mined("hotels", text)).toMatchObject({ read: false, needs: [], opinions: [] }),
  );

  it.each([
    ["Service parfait", "fr"],
    ["Goede service", "nl"],
    ["Muy limpio", "es"],
    ["Clean", "en"],
    ["Spotless ensuite", "en"],
    ["La Quinta, Los Angeles: the staff were kind and it was close to the beach.", "en"],
    ["👍", "und"],
    ["", "und"],
  ])("takes %j for %s", (text, language) => expect(mined("hotels", text)).toMatchObject({ language, read: true }));
});
