import { useEffect } from "react";
import { Link } from "wouter";
import { counted } from "../../../core/wording.ts";
import { Evidence } from "../../../markets/insights/views/evidence.tsx";
import { ratingText } from "../../../markets/insights/wording.ts";
import { useParams } from "../address.ts";
import { useAnswer, useMarket } from "../markets/market.ts";
import { Heading } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";
import { ChooseSubject, OtherSubjects, ReviewChoice, RivalChoice, StartAgain } from "./choices.tsx";
import { Groups } from "./groups.tsx";
import { useChangedLink, useComparison, useSubject } from "./question.ts";
import { WithSentences } from "./sentences.tsx";
import { Topics } from "./topics.tsx";
import { Trends } from "./trends.tsx";

function OfSubject() {
  const { market } = useMarket();
  const link = useChangedLink();
  const query = useAnswer("opinions", { ...useComparison(), split: useParams().get("split") ?? undefined });
  const names = [query.data?.subject.name, query.data?.rivals.map(({ name }) => name)].join();
  // The table of groups is at the foot of the page, and what it changes is at the top.
  useEffect(() => void (names && scrollTo(0, 0)), [names]);
  return (
    <>
      {query.error && <StartAgain title="Reviews" />}
      <Loaded query={query}>
        {(opinions) => {
          const { subject, totals, scale } = opinions;
          const rated =
            totals.rating === undefined
              ? ""
              : `, rated ${ratingText(totals, scale)}${totals.rivals.rated > 0 ? ` against ${ratingText(totals.rivals, scale)} for rivals` : ""}`;
          return (
            <>
              <Heading
                title={subject.name}
                lead={`${counted(totals.reviews, "review")}${subject.items > 1 ? ` of ${counted(subject.items, "item")}` : ""}${rated}`}
                actions={
                  <>
                    <OtherSubjects />
                    <Evidence of={{}} className="button">
                      Search the reviews
                    </Evidence>
                    <Link className="button primary" href={link({}, `/markets/${market}/brief`)}>
                      Make the brief
                    </Link>
                  </>
                }
              />
              <RivalChoice opinions={opinions} />
              <ReviewChoice opinions={opinions} />
              {opinions.dates && <Trends />}
              <Topics opinions={opinions} />
              <Groups />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

export default function Reviews() {
  if (useSubject())
    return (
      <WithSentences>
        <OfSubject />
      </WithSentences>
    );
  return (
    <>
      <ChooseSubject view="reviews" lead="See what is praised and faulted, and what has changed." />
      <Groups />
    </>
  );
}
