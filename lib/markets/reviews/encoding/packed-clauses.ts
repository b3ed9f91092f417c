import { createHash } from "node:crypto";
import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { openSnapshot, packSnapshot } from "../../../core/snapshot.ts";
import calibration from "../data/calibration.json" with { type: "json" };
import type { Clause, Run } from "./clauses.ts";
import { blankVector } from "./stored-vectors.ts";

/** Names the reader's weights, and the way in which its output is cut into clauses. Raise the number with the latter. */
export const READER_ID = `${calibration.weights}-1`;

/** Names a text as one reader encodes it. */
export const keyOf = (text: string): string =>
  createHash("sha256").update(`${READER_ID}\n${text}`).digest("hex").slice(0, 24);

const FORMAT = { kind: "encoded texts", version: 1 };

type Arrays = {
  /** For each text, its number of clauses. */
  counts: Uint16Array;
  /** For each clause: its start and end, those of its sentence, and its number of runs. */
  spans: Uint16Array;
  /** For each run: its number of tokens, and its three chances. */
  chances: Uint8Array;
  /** For each clause, its meaning and then the topics of its runs. */
  vectors: Uint8Array;
};

/** Packs encoded texts by their keys. The texts themselves are not kept. */
export function packEncoded(texts: ReadonlyMap<string, Clause[]>): Uint8Array {
  const clauses = [...texts.values()].flat();
  const vectors = clauses.flatMap(({ meaning, runs }) => [meaning, ...runs.map(({ topic }) => topic)]);
  const arrays: Arrays = {
    counts: Uint16Array.from(texts.values(), ({ length }) => length),
    spans: Uint16Array.from(
      clauses.flatMap(({ start, end, sentence, runs }) => [start, end, sentence.start, sentence.end, runs.length]),
    ),
    chances: Uint8Array.from(
      clauses.flatMap(({ runs }) =>
        runs.flatMap(({ tokens, praise, complaint, mention }) => [
          tokens,
          ...[praise, complaint, mention].map((chance) => Math.round(255 * chance)),
        ]),
      ),
    ),
    vectors: new Uint8Array(vectors.length * TOKEN_DIMENSIONS),
  };
  for (const [at, vector] of vectors.entries()) arrays.vectors.set(vector, at * TOKEN_DIMENSIONS);
  return packSnapshot(FORMAT, [...texts.keys()], arrays);
}

/** The wanted texts of a pack. Their vectors are copies, so that a few texts don't keep a whole pack in memory. */
export function openEncoded(bytes: Uint8Array, wanted: { has(key: string): boolean }): Map<string, Clause[]> {
  const { header: keys, sections } = openSnapshot<string[], Arrays>(FORMAT, bytes);
  const { counts, spans, chances, vectors } = sections;
  let [span, chance, vector] = [0, 0, 0];
  const nextVector = () => {
    const copy = blankVector();
    copy.set(vectors.subarray(TOKEN_DIMENSIONS * vector++, TOKEN_DIMENSIONS * vector));
    return copy;
  };
  const nextRun = (): Run => {
    const [tokens, praise, complaint, mention] = chances.subarray(4 * chance++, 4 * chance);
    return { tokens, praise: praise / 255, complaint: complaint / 255, mention: mention / 255, topic: nextVector() };
  };
  const nextClause = (): Clause => {
    const [start, end, from, to, length] = spans.subarray(5 * span++, 5 * span);
    return {
      start,
      end,
      sentence: { start: from, end: to },
      meaning: nextVector(),
      runs: Array.from({ length }, nextRun),
    };
  };
  const texts = new Map<string, Clause[]>();
  for (const [at, key] of keys.entries()) {
    if (wanted.has(key)) texts.set(key, Array.from({ length: counts[at] }, nextClause));
    else {
      for (let clause = 0; clause < counts[at]; clause++, span++) {
        chance += spans[5 * span + 4];
        vector += 1 + spans[5 * span + 4];
      }
    }
  }
  return texts;
}
