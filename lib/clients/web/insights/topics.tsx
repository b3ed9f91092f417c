import { counted, label, whole } from "../../../core/wording.ts";
import { Concentrations } from "../../../markets/insights/brief/page.tsx";
import { spanText } from "../../../markets/insights/periods.ts";
import type { Opinions, Topic } from "../../../markets/insights/schemas.ts";
import { Evidence } from "../../../markets/insights/views/evidence.tsx";
import { MarkTable, numeric, remarked, Sheet, TopicTable } from "../../../markets/insights/views/tables.tsx";
import { ratingText, readText, selectionText, shareText, titleOf } from "../../../markets/insights/wording.ts";
import { setParams } from "../address.ts";
import { Select } from "../parts/controls.tsx";
import { Card, Notes } from "../parts/page.tsx";
import { Quote } from "./quote.tsx";
import { Themes } from "./themes.tsx";

const TOPICS_SPLIT = 6;

function Side({ opinions, topic, polarity }: { opinions: Opinions; topic: Topic; polarity: "positive" | "negative" }) {
  const { phrases, quotes } = polarity === "positive" ? topic.praise : topic.complaints;
  const behind = { feature: topic.feature, polarity };
  const count =
    polarity === "positive" ? `Praised in ${counted(topic.positive, "review")}` : counted(topic.negative, "complaint");
  return (
    <div className="quotes">
      <p>{topic[polarity] > 0 ? <Evidence of={behind}>{count}</Evidence> : <span className="muted">{count}</span>}</p>
      {phrases.length > 0 && (
        <ul className="phrases">
          {phrases.map(({ phrase, count }) => (
            <li key={phrase}>
              <Evidence className="badge plain" of={{ ...behind, phrase }}>
                {phrase} · {whole(count)}
              </Evidence>
            </li>
          ))}
        </ul>
      )}
      {quotes.slice(0, 1).map((quote) => (
        <Quote key={quote.text} sentence={quote} legend={opinions} withItem={opinions.subject.items > 1} />
      ))}
    </div>
  );
}

type Split = NonNullable<Opinions["splits"]>[number];

function SplitTable({ opinions, split }: { opinions: Opinions; split: string }) {
  const { scale, splits = [] } = opinions;
  const faulted = opinions.topics.filter(({ negative }) => negative > 0).sort((a, b) => b.negative - a.negative);
  const complaints =
    (feature: string) =>
    ({ value, totals, topics }: Split) => {
      const [{ negative, rivals }] = topics.filter((topic) => topic.feature === feature);
      const own = (
        <Evidence of={{ feature, polarity: "negative", only: [`${split}=${value}`] }}>
          {shareText(negative, totals.read)}
        </Evidence>
      );
      return remarked(own, totals.rivals.read > 0 && `rivals ${shareText(rivals.negative, totals.rivals.read)}`);
    };
  return (
    <Sheet<Split>
      name={`By ${label(split)}`}
      rows={splits}
      keyOf={({ value }) => value}
      columns={[
        { title: label(split), cell: ({ value }) => value || "Not given" },
        numeric("Reviews", ({ totals: { reviews, read } }) =>
          remarked(whole(reviews), read < reviews && `${whole(read)} with text`),
        ),
        scale &&
          numeric("Rating", ({ totals }) =>
            remarked(
              ratingText(totals, scale),
              totals.rivals.rated > 0 && `rivals ${ratingText(totals.rivals, scale)}`,
            ),
          ),
        ...faulted
          .slice(0, TOPICS_SPLIT)
          .map(({ feature }) => numeric(titleOf(opinions, feature), complaints(feature))),
      ]}
    />
  );
}

function WhoSaysIt({ opinions }: { opinions: Opinions }) {
  const { attributes, split, topics } = opinions;
  const isEven = topics.every(({ concentration }) => !concentration);
  const lead = [
    isEven && "No complaint gathers in one group by more than chance explains.",
    split && "Under a topic is the share of written reviews that fault it.",
  ];
  return (
    <Card
      title="Who says it"
      lead={lead.filter(Boolean).join(" ")}
      actions={
        <Select
          label="Split by"
          none="Nothing"
          value={split}
          options={attributes.map(({ name }) => [name, label(name)])}
          onChange={(name) => setParams({ split: name })}
        />
      }
    >
      {!isEven && <Concentrations opinions={opinions} />}
      {split && <SplitTable opinions={opinions} split={split} />}
    </Card>
  );
}

export function Topics({ opinions }: { opinions: Opinions }) {
  const { previousPeriod, totals, marks, attributes, notes } = opinions;
  const topics = opinions.topics.filter(({ mentions }) => mentions > 0);
  const before = previousPeriod ? ` The period before is ${spanText(previousPeriod)}.` : "";
  return (
    <>
      <Card title="Praise and complaints" lead={`${selectionText(opinions)}. ${readText(totals)}.${before}`}>
        <Notes notes={notes} />
        <TopicTable opinions={opinions} />
      </Card>
      <Themes opinions={opinions} />
      {marks.some(({ rated }) => rated > 0) && (
        <Card title="How reviewers mark you" lead="Where a topic has marks, they decide whether you win or lose on it.">
          <MarkTable opinions={opinions} />
        </Card>
      )}
      {attributes.length > 0 && <WhoSaysIt opinions={opinions} />}
      {topics.length > 0 && (
        <Card title="In their words" lead="Each topic's commonest phrases, and its clearest sentences.">
          {topics.map((topic) => (
            <div key={topic.feature} className="topic">
              <h3>{titleOf(opinions, topic.feature)}</h3>
              <Side opinions={opinions} topic={topic} polarity="positive" />
              <Side opinions={opinions} topic={topic} polarity="negative" />
            </div>
          ))}
        </Card>
      )}
    </>
  );
}
