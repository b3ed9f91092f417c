import { counted, percent, whole } from "../../../core/wording.ts";
import { periodText } from "../periods.ts";
import type { Standing, Theme } from "../schemas.ts";
import { shareText } from "../wording.ts";

/** The themes of one side, under any topic or none, the commonest first. */
export const themesOn = (side: Theme["polarity"], { topics, otherThemes }: Standing): Theme[] =>
  [...topics.flatMap(({ themes }) => themes), ...otherThemes]
    .filter(({ polarity }) => polarity === side)
    .sort((a, b) => b.reviews - a.reviews);

export const isGrowing = ({ trend }: Pick<Theme, "trend">): boolean =>
  trend !== undefined && trend.direction !== "falling";

/** "14 reviews, 9% of ours against 1% of rivals'" */
export const themeShareText = ({ reviews, share, rivalsShare }: Theme): string =>
  `${counted(reviews, "review")}, ${percent(share)} of ours${rivalsShare === undefined ? "" : ` against ${percent(rivalsShare)} of rivals'`}`;

/** "rising: 12 of 80 reviews since October 2025 (15%), against 2% before" */
export function themeTrendText({ direction, since, reviews, read, before }: NonNullable<Theme["trend"]>): string {
  const lately = `${whole(reviews)} of ${counted(read, "review")} since ${periodText(since)} (${shareText(reviews, read)})`;
  const earlier = direction === "new" ? `none of ${whole(before.read)}` : shareText(before.reviews, before.read);
  return `${direction}: ${lately}, against ${earlier} before`;
}
