import { LRUCache } from "lru-cache";
import { CompsetError } from "../../core/errors.ts";
import { onceForEach } from "../../core/once-for-each.ts";
import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";
import type { Platform } from "../../platform/platform.ts";
import type { EncodingStore } from "../indexing/mine/mine-part.ts";
import type { Clause } from "../reviews/encoding/clauses.ts";
import { keyOf, openEncoded, packEncoded } from "../reviews/encoding/packed-clauses.ts";
import { type BuildId, encodedFolder, encodedKey } from "./layout.ts";

/*
 * Each mined part leaves a pack of its encoded texts, and beside it a short list of their keys. A part reads all the
 * market's lists, and then only the packs that hold its texts.
 */

const KEYS = { kind: "list of encoded texts", version: 1 };
const KEYS_ENDING = ".keys";
const READS_AT_ONCE = 16;
/** Encoding one character takes about as long as fetching this many bytes, so "Great!" is not worth a large pack. */
const BYTES_PER_CHARACTER = 4000;

/** A list holds the start of each key. The pack has all of it, so a clash costs only a needless read. */
const shortKey = (key: string): number => Number.parseInt(key.slice(0, 12), 16);

/** Lists never change, and one instance of a function mines many parts of a market. */
const listsOf = onceForEach(
  () => new LRUCache<string, Float64Array>({ maxSize: 4_000_000, sizeCalculation: ({ length }) => length + 1 }),
);

export function encodingStore({ data }: Pick<Platform, "data">, build: BuildId, part: number): EncodingStore {
  const lists = listsOf(data);

  /** A file that is gone or damaged costs only the encoding of its texts. */
  async function read<Content>(key: string, open: (bytes: Uint8Array) => Content): Promise<Content | undefined> {
    const bytes = await data.get(key);
    try {
      return bytes && open(bytes);
    } catch (error) {
      if (!(error instanceof CompsetError)) throw error;
    }
  }

  async function packsWith(wanted: Map<number, string>) {
    const blobs = await data.list(encodedFolder(build.market));
    const sizes = new Map(blobs.map(({ key, size }) => [key + KEYS_ENDING, size]));
    const waiting = blobs.filter(({ key }) => sizes.has(key));
    const packs = [];
    while (waiting.length > 0) {
      const some = waiting.splice(0, READS_AT_ONCE).map(async ({ key, version }) => {
        const list =
          lists.get(key + version) ??
          (await read(key, (bytes) => openSnapshot<null, { keys: Float64Array }>(KEYS, bytes).sections.keys));
        lists.set(key + version, list);
        const held = [...(list?.filter((short) => wanted.has(short)) ?? [])];
        return { key: key.slice(0, -KEYS_ENDING.length), size: sizes.get(key) as number, held };
      });
      packs.push(...(await Promise.all(some)));
    }
    return packs.sort((a, b) => b.held.length - a.held.length);
  }

  return {
    async find(texts) {
      const byKey = new Map(Array.from(texts, (text) => [keyOf(text), text]));
      const wanted = new Map(Array.from(byKey, ([key, text]) => [shortKey(key), text]));
      const found = new Map<string, Clause[]>();
      for (const { key, size, held } of await packsWith(wanted)) {
        const characters = held.reduce((sum, short) => sum + (wanted.get(short)?.length ?? 0), 0);
        if (characters * BYTES_PER_CHARACTER < size) continue;
        for (const [textKey, clauses] of (await read(key, (bytes) => openEncoded(bytes, byKey))) ?? []) {
          found.set(byKey.get(textKey) as string, clauses);
          wanted.delete(shortKey(textKey));
        }
      }
      return found;
    },
    async keep(encoded) {
      const byKey = new Map(Array.from(encoded, ([text, clauses]) => [keyOf(text), clauses]));
      await data.put(encodedKey(build, part), packEncoded(byKey));
      await data.put(
        encodedKey(build, part) + KEYS_ENDING,
        packSnapshot(KEYS, null, { keys: Float64Array.from(byKey.keys(), shortKey) }),
      );
    },
  };
}
