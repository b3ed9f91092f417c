import { Link } from "wouter";
import { counted, label, whole } from "../../../core/wording.ts";
import { spanText } from "../../../markets/insights/periods.ts";
import type { Opinions, Topic } from "../../../markets/insights/schemas.ts";
import { topicTable } from "../../../markets/insights/topic-table.ts";
import { Card, Notes } from "../parts/page.tsx";
import { PeriodChoice } from "./choices.tsx";
import { Drawn } from "./drawn.tsx";
import { useEvidenceLink } from "./question.ts";
import { Quote } from "./quote.tsx";

function Side({ opinions, topic, polarity }: { opinions: Opinions; topic: Topic; polarity: "positive" | "negative" }) {
  const link = useEvidenceLink();
  const { phrases, quotes } = polarity === "positive" ? topic.praise : topic.complaints;
  const behind = { feature: topic.feature, polarity, ...opinions.period };
  const count =
    polarity === "positive" ? `Praised in ${counted(topic.positive, "review")}` : counted(topic.negative, "complaint");
  return (
    <div className="quotes">
      <p>{topic[polarity] > 0 ? <Link href={link(behind)}>{count}</Link> : <span className="muted">{count}</span>}</p>
      {phrases.length > 0 && (
        <ul className="phrases">
          {phrases.map(({ phrase, count }) => (
            <li key={phrase}>
              <Link className="badge plain" href={link({ ...behind, phrase })}>
                {phrase} · {whole(count)}
              </Link>
            </li>
          ))}
        </ul>
      )}
      {quotes.slice(0, 1).map((quote) => (
        <Quote key={quote.text} sentence={quote} scale={opinions.scale} withItem={opinions.subject.items > 1} />
      ))}
    </div>
  );
}

export function Topics({ opinions }: { opinions: Opinions }) {
  const link = useEvidenceLink();
  const { period, previousPeriod, dates, totals, notes } = opinions;
  const topics = opinions.topics.filter(({ mentions }) => mentions > 0);
  const when =
    period && previousPeriod ? `, from ${spanText(period)}. The period before is ${spanText(previousPeriod)}` : "";
  return (
    <>
      <Card
        title="Praise and complaints"
        lead={`In ${counted(totals.reviews, "review")}${when}.`}
        actions={<PeriodChoice dates={dates} usual="The start" />}
      >
        <Notes notes={notes} />
        <Drawn markup={topicTable(opinions, { link })} />
      </Card>
      {topics.length > 0 && (
        <Card title="In their words" lead="Each topic's commonest phrases, and its clearest sentences.">
          {topics.map((topic) => (
            <div key={topic.feature} className="topic">
              <h3>{label(topic.feature)}</h3>
              <Side opinions={opinions} topic={topic} polarity="positive" />
              <Side opinions={opinions} topic={topic} polarity="negative" />
            </div>
          ))}
        </Card>
      )}
    </>
  );
}
