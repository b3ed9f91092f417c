import type { LanguageModel } from "../../core/language-model.ts";
import { seededRandom } from "../../core/random.ts";
import { createMiner } from "./miner.ts";
import type { Remark } from "./types.ts";

/** About 1,200 remarks, which take five seconds of one core to read. */
const SAMPLE_BYTES = 90_000;
/** A few very long reviews must not be the whole sample. */
const LONGEST_TEXT = 700;

/** The same draw of texts each time, small enough to read while a user waits. */
export function drawTexts(texts: readonly string[]): string[] {
  const random = seededRandom(1);
  const shuffled = [...new Set(texts)].map((text) => ({ text, key: random() })).sort((a, b) => a.key - b.key);
  let left = SAMPLE_BYTES;
  return shuffled.flatMap(({ text }) => {
    if (left <= 0) return [];
    const opening = text.slice(0, LONGEST_TEXT);
    left -= Buffer.byteLength(opening);
    return opening;
  });
}

/** The clauses of each text, judged with no topics in mind. */
export async function remarksOf(texts: readonly string[], model: LanguageModel): Promise<Remark[][]> {
  const miner = await createMiner({ features: [] }, model);
  const remarks: Remark[][] = [];
  for (const text of texts) remarks.push((await miner.mine({ text })).remarks);
  return remarks;
}
