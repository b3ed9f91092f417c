import { crc32 } from "node:zlib";
import { openSnapshot } from "../../core/snapshot.ts";
import type { Market } from "../engine/index.ts";
import { noCounts } from "./counts.ts";
import type { History, Said } from "./history.ts";
import { ALL_TIME, isIn, UNDATED } from "./periods.ts";
import { oncePerSentence } from "./quotes.ts";

/* Release 0.1.0 kept neither dates nor stars: only each item's counts, and a few sentences, the clearest first. */

type StoredOpinion = [mentions: number, positive: number, negative: number, praise: string[], complaints: string[]];

interface EvidenceShard {
  features: string[];
  /** Only the items of which a review says something. */
  items: [id: string, opinions: StoredOpinion[]][];
}

const EVIDENCE = { kind: "review evidence", version: 1 };

const OLD = "This market was built by release 0.1.0, which kept no dates, no stars and few sentences. Upload it again.";
const NO_REVIEWS = "This market has no reviews.";

/** The history of a version that has no files for one: it has `shards` of evidence, or no reviews. */
export function historyFromEvidence(
  { items, definition, features }: Market,
  shards: number,
  read: (file: `evidence/${number}`) => Promise<Uint8Array>,
): History {
  const topics =
    shards === 0 ? [] : features.filter((one) => one.definition.type === "opinion").map(({ name }) => name);

  /** For each row, what is stored for each topic. */
  function opinionsOf(rows: readonly number[]): Promise<(StoredOpinion | undefined)[][]> {
    const opened = new Map<number, Promise<EvidenceShard>>();
    const open = async (shard: number) => openSnapshot<EvidenceShard>(EVIDENCE, await read(`evidence/${shard}`)).header;
    return Promise.all(
      rows.map(async (row) => {
        if (shards === 0) return [];
        const id = items.id(row);
        const number = crc32(id) % shards;
        const loading = opened.get(number) ?? open(number);
        opened.set(number, loading);
        const shard = await loading;
        const stored = shard.items.find(([other]) => other === id)?.[1];
        return topics.map((topic) => stored?.[shard.features.indexOf(topic)]);
      }),
    );
  }

  const why = definition.reviews ? OLD : NO_REVIEWS;
  const history: History = {
    topics,
    markScales: {},
    attributes: [],
    roughYears: [],
    gaps: { dates: why, stars: why, sentences: why },
    only: () => history,
    whole: async () => undefined,
    countsBy: async () => new Map(),
    ratings: async () => new Map(),
    eachRemarked: async () => {},
    search: async (rows, span, test) =>
      oncePerSentence(await history.said(rows, { span })).filter(({ text }) => test(text)),
    async timeline(rows) {
      const counts = noCounts(topics.length);
      for (const row of rows) counts.reviews += items.reviews(row);
      counts.read = counts.reviews;
      for (const opinions of await opinionsOf(rows)) {
        for (const [topic, [mentions, positive, negative] = [0, 0, 0]] of opinions.entries()) {
          counts.topics[topic].mentions += mentions;
          counts.topics[topic].positive += positive;
          counts.topics[topic].negative += negative;
        }
      }
      return new Map([[UNDATED, counts]]);
    },
    async said(rows, filter = {}) {
      if (!isIn(UNDATED, filter.span ?? ALL_TIME)) return [];
      const said: Said[] = [];
      for (const [at, opinions] of (await opinionsOf(rows)).entries()) {
        for (const [topic, opinion] of opinions.entries()) {
          for (const [sign, texts] of [
            [1, opinion?.[3]],
            [-1, opinion?.[4]],
          ] as const) {
            if ((filter.topic ?? topic) !== topic || (filter.sign ?? sign) !== sign) continue;
            for (const [rank, text] of texts?.entries() ?? []) {
              said.push({ row: rows[at], review: said.length, topic, sign, clarity: 255 - rank, text });
            }
          }
        }
      }
      return said;
    },
  };
  return history;
}
