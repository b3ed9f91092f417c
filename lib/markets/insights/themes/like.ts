import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { whole } from "../../../core/wording.ts";
import { cosine } from "../../reviews/encoding/stored-vectors.ts";
import type { Said } from "../history.ts";
import { MAX_REVIEWS_SEARCHED_BY_MEANING, MAX_SENTENCES_READ } from "../limits.ts";
import type { Span } from "../periods.ts";
import { newestFirst } from "../quotes.ts";
import type { Reviewed } from "../subject.ts";
import { vectorAt } from "./theme-files.ts";

/** The cosine from which a clause is like a search. */
const LIKE = 0.5;

/** Tells one sentence of one review from all others. */
const keyOf = ({ row, review, text }: Said): string => `${row} ${review} ${text}`;

/** The sentences with a clause that means much the same, the nearest first. Those of `worded` come last, if they are no nearer. */
export async function saidLike(
  { history }: Reviewed,
  rows: readonly number[],
  span: Span,
  meaning: Int8Array,
  worded: readonly Said[],
): Promise<Said[]> {
  const found = new Map(worded.map((one): [string, [Said, number]] => [keyOf(one), [one, 0]]));
  await history.eachRemarked(
    rows,
    span,
    ({ review, remarks, meanings = new Uint8Array(), said }) => {
      for (let at = 0; at < meanings.length / TOKEN_DIMENSIONS && found.size < MAX_SENTENCES_READ; at++) {
        const nearness = cosine(meaning, vectorAt(meanings, at));
        if (nearness < LIKE) continue;
        const one = said(remarks.starts[review] + at);
        if (nearness > (found.get(keyOf(one))?.[1] ?? 0)) found.set(keyOf(one), [one, nearness]);
      }
    },
    "meanings",
  );
  return [...found.values()].sort((a, b) => b[1] - a[1] || newestFirst(a[0], b[0])).map(([one]) => one);
}

export function likeNotes({ market, history }: Reviewed, rows: readonly number[]): string[] {
  if (!history.themes)
    return ["These reviews were read by an earlier release, so only words are matched. Upload the market again."];
  return rows.some((row) => market.items.reviews(row) > MAX_REVIEWS_SEARCHED_BY_MEANING)
    ? [`Beyond an item's newest ${whole(MAX_REVIEWS_SEARCHED_BY_MEANING)} reviews, only words are matched.`]
    : [];
}
