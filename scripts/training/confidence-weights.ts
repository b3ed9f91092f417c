import { STANDINGS, sumOverCompany } from "../../lib/markets/reviews/company.ts";
import type { ConfidenceWeights } from "../../lib/markets/reviews/confidence.ts";
import type { CueWeights } from "../../lib/markets/reviews/cues.ts";
import { Reader } from "../../lib/markets/reviews/reader.ts";
import { SIGNALS, Signals } from "../../lib/markets/reviews/signals.ts";
import { Surroundings } from "../../lib/markets/reviews/surroundings.ts";
import { sameThing } from "./labelled-sets.ts";
import { CHECKED_THINGS, type Lesson } from "./lessons.ts";
import { type Example, fitWeights } from "./regression.ts";

const IMPORTANCE = { restaurants: 0.2, product: 1, own: 1 };
const CLEAR_PRAISE = 1.5;
/**
 * Biases that don't ship. The product sets leave much plain praise without a label, and our own sentences were written
 * to be hard.
 */
const [UNDER_LABELLED, MADE_HARD, FIRST_WORD] = [0, 1, 2].map((step) => SIGNALS.length + step);

/** A mention, taken as praise (a `sign` of 1) or as a complaint. */
export interface Remark extends Example {
  sign: number;
}

/** The cue of each word in each standing, as "next said". */
const companyCues = new Map<string, number>();

function companyOf(reader: Reader, around: Surroundings): Pick<Example, "cues" | "amounts"> {
  const heard: Pick<Example, "cues" | "amounts"> = { cues: [], amounts: [] };
  sumOverCompany(reader, around, (key) => {
    const { name, amount } = STANDINGS[key % STANDINGS.length];
    const word = reader.tokens.table.spellings[Math.floor(key / STANDINGS.length)].replace(/['’]/g, "");
    if (!/^[a-z]+$/.test(word)) return 0;
    const cue = companyCues.get(`${name} ${word}`) ?? FIRST_WORD + companyCues.size;
    companyCues.set(`${name} ${word}`, cue);
    heard.cues.push(cue);
    heard.amounts.push(amount);
    return amount;
  });
  return heard;
}

/** Each mention in a lesson, with whether its label is of that side. `cues` must not have seen the lesson. */
export function remarksIn({ kind, spec, reviews }: Lesson, cues: CueWeights): Remark[] {
  const reader = new Reader(kind === "product" ? CHECKED_THINGS : spec, cues);
  const around = new Surroundings(reader);
  const signals = new Signals(reader, around);
  const { mentions, tokens } = reader;
  return reviews.flatMap((sentences) => {
    if (!reader.read({ text: sentences.map(({ text }) => text).join("\n") }, true).read) return [];
    reader.weigh();
    const remarks = new Map<number, Remark[]>();
    for (let mention = 0; mention < mentions.count; mention++) {
      const start = mentions.starts[mention];
      if (!around.survey(mention) || remarks.has(start)) continue;
      const { gold } = sentences[tokens.text.slice(0, tokens.starts[start]).split("\n").length - 1];
      const feature = reader.opinionFeatures[mentions.targets[mention]]?.name ?? "";
      const label = gold.get(feature) ?? [...gold].find(([term]) => sameThing(term, feature))?.[1];
      if (label === undefined && kind !== "product") continue;
      const takenAs = (sign: number): Remark => {
        signals.measure(sign);
        const company = sign < 0 ? companyOf(reader, around) : { cues: [], amounts: [] };
        return {
          sign,
          cues: [...SIGNALS.keys(), UNDER_LABELLED, MADE_HARD, ...company.cues],
          amounts: [
            ...signals.values,
            Number(kind === "product" && sign > 0),
            Number(kind === "own"),
            ...company.amounts,
          ],
          offset: 0,
          target: Number(label === (sign > 0 ? "positive" : "negative")),
          importance: IMPORTANCE[kind],
        };
      };
      // Faint and mixed praise shows what a complaint is not.
      const mayComplain = around.score < CLEAR_PRAISE || around.faulting > 0;
      remarks.set(start, [...(around.score >= 0 ? [1] : []), ...(mayComplain ? [-1] : [])].map(takenAs));
    }
    return [...remarks.values()].flat();
  });
}

export function fitConfidence(remarks: Remark[]): ConfidenceWeights {
  const [praise, complaint] = [1, -1].map((side) =>
    fitWeights(
      remarks.filter(({ sign }) => sign === side),
      { passes: 20, fewestExamples: 3, ridge: 10, lasso: 0.35 },
    ),
  );
  const bySignal = (weights: Map<number, number>) =>
    Object.fromEntries(SIGNALS.map((name, at) => [name, weights.get(at) ?? 0]));
  const byWord = ({ name, amount }: (typeof STANDINGS)[number]) =>
    Object.fromEntries(
      [...companyCues]
        .filter(([cue, id]) => cue.startsWith(`${name} `) && complaint.has(id))
        .map(([cue, id]) => [cue.slice(name.length + 1), Number(((complaint.get(id) ?? 0) * amount).toFixed(2))])
        .sort(),
    );
  return {
    praise: bySignal(praise),
    complaint: bySignal(complaint),
    company: Object.fromEntries(STANDINGS.map((standing) => [standing.name, byWord(standing)])),
  };
}
