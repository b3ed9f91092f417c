import { byCodeUnit } from "../../engine/columns/strings.ts";
import type { Comparison } from "../comparison.ts";
import { countsIn } from "../counts.ts";
import { countRows } from "../figures.ts";
import { MAX_THEMES_LISTED } from "../limits.ts";
import { clearest } from "../quotes.ts";
import type { Theme } from "../schemas.ts";
import { sentenceOf } from "../sentences.ts";
import { compareShares, errorsFor } from "../uncertainty.ts";
import { costOf } from "../verdicts.ts";
import { withEdits } from "./edits.ts";
import { FALSE_ALARMS, themeTrends } from "./movement.ts";
import { saidOfThemes, themesIn, themeTimeline } from "./tally.ts";

/** What one review says is no theme. */
const FEWEST_REVIEWS = 2;
const EXAMPLES = 3;

/** The subject's themes beside the rivals', the commonest first. */
export async function themesOf(comparison: Comparison): Promise<Theme[]> {
  const { history, themeEdits, subject, rivals, span } = comparison;
  const { all } = withEdits(history.themes, themeEdits);
  if (all.length === 0) return [];
  const [timeline, months, rivalMonths, theirs] = await Promise.all([
    history.timeline(subject.rows),
    themeTimeline(comparison, subject.rows),
    themeTimeline(comparison, rivals.rows),
    countRows(history, rivals.rows, span),
  ]);
  const [own, ofRivals] = [countsIn(timeline, span, history.topics.length), themesIn(rivalMonths, span)];
  const trends = themeTrends(history, timeline, months, span);
  const taken = new Map<string, number>();
  const listed = [...themesIn(months, span)]
    .sort(([a, ofA], [b, ofB]) => ofB.reviews - ofA.reviews || byCodeUnit(all[a].id, all[b].id))
    .filter(([theme, { reviews }]) => {
      const list = `${all[theme].sign} ${all[theme].topic ?? ""}`;
      const place = (taken.get(list) ?? 0) + 1;
      taken.set(list, place);
      return reviews >= FEWEST_REVIEWS && (place <= MAX_THEMES_LISTED || trends.has(theme));
    });
  const wanted = listed.map(([theme]) => theme);
  const said = await saidOfThemes(comparison, subject.rows, span, wanted);
  return listed.map(([theme, counts]): Theme => {
    const { id, name, sign, topic } = all[theme];
    const { reviews } = counts;
    const rivalsReviews = ofRivals.get(theme)?.reviews ?? 0;
    const lead =
      sign * compareShares([reviews, own.read], [rivalsReviews, theirs.read], errorsFor(FALSE_ALARMS / listed.length));
    return {
      id,
      name,
      polarity: sign > 0 ? "positive" : "negative",
      feature: topic,
      reviews,
      share: reviews / own.read,
      rivalsReviews,
      rivalsShare: theirs.read > 0 ? rivalsReviews / theirs.read : undefined,
      verdict: theirs.read === 0 ? "thin" : lead > 0 ? "better" : lead < 0 ? "worse" : "level",
      cost: costOf(own, { ...counts, negative: reviews }),
      trend: trends.get(theme),
      examples: clearest(said.get(theme) ?? [], EXAMPLES).map((one) => sentenceOf(comparison, one)),
    };
  });
}
