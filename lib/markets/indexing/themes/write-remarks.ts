import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { countUntil } from "../../engine/columns/sections.ts";
import { MAX_REVIEWS_SEARCHED_BY_MEANING } from "../../insights/limits.ts";
import {
  type MeaningShard,
  NO_THEME,
  packMeanings,
  packRemarks,
  type RemarkShard,
  vectorAt,
} from "../../insights/themes/theme-files.ts";
import type { FoundThemes } from "../../reviews/themes/find-themes.ts";
import { type HistoryFile, type PlannedReviews, type ShardPlan, shardsOf } from "../assemble/write-history.ts";
import type { OpenPart } from "../mine/parts.ts";

/** Parts hold the vectors in the order of the files, and shards by item. So many bytes are rearranged in one pass. */
const BYTES_IN_A_PASS = 300 * 2 ** 20;

interface Filling {
  number: number;
  positions: Uint32Array;
  remarks: RemarkShard;
  meanings: MeaningShard;
}

const partAt = (parts: readonly OpenPart[], position: number): OpenPart =>
  parts[countUntil(parts.length, (at) => parts[at].first > position) - 1];

/** The reviews of a shard that are too old to be searched by meaning. */
function leftOut({ positions, reviewStarts }: ShardPlan, { perReview: { days } }: PlannedReviews): Set<number> {
  const old = Array.from(reviewStarts.subarray(1), (end, item) => {
    const own = positions.subarray(reviewStarts[item], end);
    if (own.length <= MAX_REVIEWS_SEARCHED_BY_MEANING) return [];
    return [...own].sort((a, b) => days[b] - days[a] || b - a).slice(MAX_REVIEWS_SEARCHED_BY_MEANING);
  });
  return new Set(old.flat());
}

function emptyShard(number: number, plan: ShardPlan, planned: PlannedReviews, parts: readonly OpenPart[]): Filling {
  const { positions } = plan;
  const old = leftOut(plan, planned);
  const [starts, searched] = [new Uint32Array(positions.length + 1), new Uint32Array(positions.length + 1)];
  for (const [review, position] of positions.entries()) {
    const { first, remarkStarts } = partAt(parts, position);
    const count = remarkStarts[position - first + 1] - remarkStarts[position - first];
    starts[review + 1] = starts[review] + count;
    searched[review + 1] = searched[review] + (old.has(position) ? 0 : count);
  }
  const count = starts[positions.length];
  return {
    number,
    positions,
    remarks: {
      starts,
      themes: new Int16Array(count).fill(NO_THEME),
      signs: new Int16Array(count),
      lines: new Uint16Array(count),
      clarities: new Uint8Array(count),
    },
    meanings: { starts: searched, vectors: new Uint8Array(searched[positions.length] * TOKEN_DIMENSIONS) },
  };
}

/** Streams the parts' vectors once, and puts each remark of these shards in its place and under its theme. */
async function fill(shards: readonly Filling[], parts: readonly OpenPart[], { themeOf }: FoundThemes): Promise<void> {
  const wanted = new Map(parts.map((part): [OpenPart, number[]] => [part, []]));
  for (const [shard, { positions }] of shards.entries())
    for (const [review, position] of positions.entries()) wanted.get(partAt(parts, position))?.push(shard, review);
  for (const [part, places] of wanted) {
    if (places.length === 0) continue;
    const vectors = await part.vectors();
    for (let place = 0; place < places.length; place += 2) {
      const [{ positions, remarks, meanings }, review] = [shards[places[place]], places[place + 1]];
      const [first, end] = part.remarkStarts.subarray(positions[review] - part.first);
      if (meanings.starts[review + 1] > meanings.starts[review]) {
        const own = vectors.subarray(first * TOKEN_DIMENSIONS, end * TOKEN_DIMENSIONS);
        meanings.vectors.set(own, meanings.starts[review] * TOKEN_DIMENSIONS);
      }
      for (let from = first, to = remarks.starts[review]; from < end; from++, to++) {
        remarks.signs[to] = part.remarkSigns[from];
        remarks.lines[to] = part.remarkPlaces[3 * from];
        const theme = remarks.signs[to] === 0 ? undefined : themeOf(vectorAt(vectors, from), remarks.signs[to]);
        if (!theme) continue;
        remarks.themes[to] = theme.at;
        remarks.clarities[to] = Math.ceil(Math.min(1, theme.nearness) * part.remarkScores[2 * from]);
      }
    }
  }
}

/** The files of remarks and meanings for each shard of the history. */
export async function* writeRemarks(
  planned: PlannedReviews,
  parts: readonly OpenPart[],
  themes: FoundThemes,
): AsyncGenerator<HistoryFile> {
  const plans = [...shardsOf(planned)];
  for (let next = 0; next < plans.length; ) {
    const shards: Filling[] = [];
    for (let bytes = 0; next < plans.length && bytes < BYTES_IN_A_PASS; next++) {
      shards.push(emptyShard(next, plans[next], planned, parts));
      bytes += shards[shards.length - 1].meanings.vectors.length;
    }
    await fill(shards, parts, themes);
    for (const { number, remarks, meanings } of shards) {
      yield [`remarks/${number}`, packRemarks(remarks)];
      yield [`meanings/${number}`, packMeanings(meanings)];
    }
  }
}
