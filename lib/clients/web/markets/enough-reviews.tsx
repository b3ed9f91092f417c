import { percent } from "../../../core/wording.ts";
import type { MarketReport } from "../../../markets/indexing/report.ts";
import { Meter } from "../parts/figures.tsx";
import { Badge, Card } from "../parts/page.tsx";

const VERDICTS = {
  enough: { tone: "good", word: "Yes", advice: "More reviews would change little." },
  nearly: { tone: "warn", word: "Nearly", advice: "Trust the top of each list more than its end." },
  "too-few": { tone: "bad", word: "Not yet", advice: "Take the lists as a rough guide, and add reviews if you can." },
} as const;

export function EnoughReviews({ report: { enoughReviews, reviews } }: { report: MarketReport }) {
  const title = "Are there enough reviews?";
  if (!enoughReviews) {
    const why =
      reviews === 0
        ? "This market has none: a search log or survey says what customers want."
        : "The market is too small to tell.";
    return <Card title={title} lead={why} />;
  }
  const { verdict, agreement, chance, k } = enoughReviews;
  const { tone, word, advice } = VERDICTS[verdict];
  return (
    <Card title={title} actions={<Badge tone={tone}>{word}</Badge>}>
      <p>
        Split in two, the halves of the reviews agree on <strong>{percent(agreement)}</strong> of the {k} rivals who
        serve the same customers. {advice}
      </p>
      <Meter value={agreement} usual={chance} />
      <small className="key">
        <b aria-hidden="true" />
        Lists drawn by chance would agree on {percent(chance)}.
      </small>
    </Card>
  );
}
