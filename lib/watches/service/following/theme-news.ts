import { rowOf } from "../../../markets/engine/market.ts";
import { ALL_TIME, parsePeriod } from "../../../markets/insights/periods.ts";
import type { Reviewed } from "../../../markets/insights/subject.ts";
import { withEdits } from "../../../markets/insights/themes/edits.ts";
import { themeTrends } from "../../../markets/insights/themes/movement.ts";
import { themeTimeline } from "../../../markets/insights/themes/tally.ts";
import { isGrowing, themeTrendText } from "../../../markets/insights/themes/wording.ts";
import { themeName } from "../../../markets/insights/wording.ts";
import type { Following } from "../reports/report.ts";
import { MOST_REPORTED, SAME_WITHIN } from "./shift-news.ts";

/** For each item, the themes that have been seen to grow, and the month since which they last did. */
export type SeenThemes = [item: string, [theme: string, since: number][]][];

/** The new and rising themes of these items that `before` lacks. At the first look at an item, none is news. */
export async function followThemes(
  source: Reviewed,
  ids: string[],
  before: SeenThemes = [],
): Promise<{ themes: NonNullable<Following["themes"]>; seen: SeenThemes }> {
  const { market, history, themeEdits } = source;
  const themes: Following["themes"] = [];
  if (!history.themes) return { themes, seen: before };
  const { all } = withEdits(history.themes, themeEdits);
  const earlier = new Map(before);
  const seen: SeenThemes = [];
  for (const id of ids) {
    const rows = [rowOf(market, id)];
    const known = new Map(earlier.get(id));
    const trends = themeTrends(history, await history.timeline(rows), await themeTimeline(source, rows), ALL_TIME);
    for (const [at, trend] of trends) {
      if (!isGrowing({ trend })) continue;
      const [theme, since] = [all[at], parsePeriod(trend.since).first];
      const isKnown = since - (known.get(theme.id) ?? Number.NEGATIVE_INFINITY) <= SAME_WITHIN;
      known.set(theme.id, since);
      if (isKnown || !earlier.has(id)) continue;
      themes.push({
        id: theme.id,
        name: theme.name,
        polarity: theme.sign > 0 ? "positive" : "negative",
        trend,
        item: { id, name: market.items.name(rows[0]) },
        text: `The ${theme.sign > 0 ? "praise" : "complaint"} ${themeName(theme)} is ${themeTrendText(trend)}`,
      });
    }
    seen.push([id, [...known]]);
  }
  return { themes: themes.slice(0, MOST_REPORTED), seen };
}
