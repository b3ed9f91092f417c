import type { Timeline, TopicCounts } from "../counts.ts";
import type { Said } from "../history.ts";
import { MAX_SENTENCES_READ } from "../limits.ts";
import { ALL_TIME, isIn, type Span } from "../periods.ts";
import type { Reviewed } from "../subject.ts";
import { withEdits } from "./edits.ts";
import { NO_THEME, type RemarkShard } from "./theme-files.ts";

export type ThemeCounts = { reviews: number } & Pick<TopicCounts, "blamed" | "blamedStars">;
/** By month, and then by the theme's position. */
export type ThemeTimeline = Map<number, Map<number, ThemeCounts>>;

type Themed = Pick<Reviewed, "history" | "themeEdits">;

/** A review's themes, each with the remark that shows it best. Both the counts and the sentences come from this. */
function themesOfReview({ starts, themes, clarities }: RemarkShard, review: number, shownAs: readonly number[]) {
  const best = new Map<number, number>();
  for (let remark = starts[review]; remark < starts[review + 1]; remark++) {
    const theme = themes[remark] === NO_THEME ? NO_THEME : shownAs[themes[remark]];
    if (theme !== NO_THEME && clarities[remark] >= clarities[best.get(theme) ?? remark]) best.set(theme, remark);
  }
  return best;
}

function add(counts: Map<number, ThemeCounts>, theme: number, reviews: number, blamed: number, stars: number): void {
  const total = counts.get(theme) ?? { reviews: 0, blamed: 0, blamedStars: 0 };
  total.reviews += reviews;
  total.blamed += blamed;
  total.blamedStars += stars;
  counts.set(theme, total);
}

/** Timelines are cached, and what is counted beside one goes when it does. */
const tallied = new WeakMap<Timeline, { edits: string; months: ThemeTimeline }>();

export async function themeTimeline({ history, themeEdits }: Themed, rows: readonly number[]): Promise<ThemeTimeline> {
  const [timeline, edits] = [await history.timeline(rows), JSON.stringify(themeEdits ?? [])];
  const known = tallied.get(timeline);
  if (known?.edits === edits) return known.months;
  const { all, shownAs } = withEdits(history.themes, themeEdits);
  const months: ThemeTimeline = new Map();
  await history.eachRemarked(rows, ALL_TIME, ({ review, remarks, month, rating, faults }) => {
    const themes = [...themesOfReview(remarks, review, shownAs).keys()];
    if (themes.length === 0) return;
    // As with topics, a review's lost stars are split among its complaints.
    const complaints = Math.max(faults(), themes.filter((theme) => all[theme].sign < 0).length);
    const counts = months.get(month) ?? new Map();
    months.set(month, counts);
    for (const theme of themes) {
      if (all[theme].sign > 0 || Number.isNaN(rating)) add(counts, theme, 1, 0, 0);
      else add(counts, theme, 1, 1 / complaints, rating / complaints);
    }
  });
  tallied.set(timeline, { edits, months });
  return months;
}

export function themesIn(months: ThemeTimeline, span: Span): Map<number, ThemeCounts> {
  const total = new Map<number, ThemeCounts>();
  for (const [month, counts] of months) {
    if (!isIn(month, span)) continue;
    for (const [theme, { reviews, blamed, blamedStars }] of counts) add(total, theme, reviews, blamed, blamedStars);
  }
  return total;
}

/** For each of the wanted themes, one sentence from each review that has it, up to MAX_SENTENCES_READ in all. */
export async function saidOfThemes(
  { history, themeEdits }: Themed,
  rows: readonly number[],
  span: Span,
  wanted: readonly number[],
): Promise<Map<number, Said[]>> {
  const { all, shownAs } = withEdits(history.themes, themeEdits);
  const found = new Map(wanted.map((theme): [number, Said[]] => [theme, []]));
  if (wanted.length === 0) return found;
  const topics = all.map(({ topic = "" }) => history.topics.indexOf(topic));
  const asWanted = shownAs.map((theme) => (found.has(theme) ? theme : NO_THEME));
  const most = MAX_SENTENCES_READ / wanted.length;
  await history.eachRemarked(
    rows,
    span,
    ({ review, remarks, said }) => {
      for (const [theme, remark] of themesOfReview(remarks, review, asWanted)) {
        const list = found.get(theme) as Said[];
        if (list.length < most) list.push(said(remark, topics[theme]));
      }
    },
    "sentences",
  );
  return found;
}
