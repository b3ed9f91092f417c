import type { VersusReply } from "../../../../api/answers/schemas.ts";
import { capital, counted, percent } from "../../../../core/wording.ts";
import type { Sentences } from "../../../../markets/engine/schemas/answers.ts";
import type { Value } from "../../../../markets/engine/schemas/items.ts";
import { MarkTable, TopicTable } from "../../../../markets/insights/views/tables.tsx";
import { languageName, readText, selectionText } from "../../../../markets/insights/wording.ts";
import { Icon } from "../../parts/icon.tsx";
import { LongList } from "../../parts/lists.tsx";
import { Card, Notes, numbered, Table } from "../../parts/page.tsx";
import { Loaded } from "../../parts/states.tsx";
import { useAnswer, useMarket } from "../market.ts";
import { useReviewChoice } from "../view-state.ts";
import { shortName, ValueText } from "../wording.tsx";

type Compared = VersusReply["features"][number];

const LISTED_VALUES = 8;
const TOPICS_SHOWN = 6;

function Side({ compared, side }: { compared: Compared; side: "item" | "rival" }) {
  const value = compared[side];
  const extras = side === "item" ? compared.onlyItem : compared.onlyRival;
  // A lead that rests on an estimate, or that the shown figures hide, is no win. Opinions are judged under Verdicts.
  const { winner, item, rival } = compared;
  const wins =
    winner === side && item.mentions === undefined && !item.estimate && !rival.estimate && item.text !== rival.text;
  const isLongSet = extras && Array.isArray(value.value) && value.value.length > 1;
  const more = (extras?.length ?? 0) - LISTED_VALUES;
  return (
    <td>
      <span className={wins ? `wins ${side}` : undefined}>
        {isLongSet ? `${(value.value as string[]).length} in all` : <ValueText value={value} />}
        {wins && <Icon name="check" />}
        {wins && <span className="unseen">(ahead)</span>}
      </span>
      {isLongSet && extras.length > 0 && (
        <small title={extras.join(", ")}>
          Only here: {extras.slice(0, LISTED_VALUES).join(", ")}
          {more > 0 && ` and ${more} more`}
        </small>
      )}
    </td>
  );
}

export function Features({ answer: { item, rival, features, only } }: { answer: VersusReply }) {
  const { labelOf } = useMarket();
  return (
    <Card
      title="Side by side"
      lead={`A tick marks who is ahead on the facts.${only ? " What customers care about most comes first." : ""}`}
    >
      <Table name="Features side by side" head={["Feature", shortName(item), shortName(rival), "Typical"]}>
        {features.map((compared) => (
          <tr key={compared.feature}>
            <th scope="row">
              {capital(labelOf(compared.feature))}
              {only && <small>{compared.share > 0.9999 ? "all care" : `${percent(compared.share)} care`}</small>}
            </th>
            <Side compared={compared} side="item" />
            <Side compared={compared} side="rival" />
            <td className="muted">{compared.usual}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

/** The comparison of the Reviews tab, against this one rival. */
export function Verdicts({ answer: { item, rival } }: { answer: VersusReply }) {
  return (
    <Loaded query={useAnswer("opinions", { item: [item.id], rival: [rival.id], ...useReviewChoice() })}>
      {(opinions) => (
        <Card title="Who wins in the reviews" lead={`${selectionText(opinions)}. ${readText(opinions.totals)}.`}>
          <Notes notes={opinions.notes} />
          <TopicTable opinions={opinions} />
          <MarkTable opinions={opinions} />
        </Card>
      )}
    </Loaded>
  );
}

function Quotes({ name, value, sentences }: { name: string; value: Value; sentences: Sentences }) {
  const quotes = [
    ...sentences.praise.map((text, at) => ({ text, kind: "praise", language: sentences.languages.praise[at] })),
    ...sentences.complaints.map((text, at) => ({
      text,
      kind: "complaint",
      language: sentences.languages.complaints[at],
    })),
  ];
  return (
    <div className="quotes">
      <p>
        <strong>{name}</strong>
        <small>
          {value.mentions
            ? `${value.positive} of ${counted(value.mentions, "mention")} positive`
            : "No review mentions it"}
        </small>
      </p>
      {numbered(quotes).map(([key, { text, kind, language }]) => (
        <blockquote key={key} className={kind}>
          <span className="unseen">{kind}: </span>
          <span lang={language}>{text}</span>
          <small>{languageName(language)}</small>
        </blockquote>
      ))}
    </div>
  );
}

export function Reviews({ answer: { item, rival, features } }: { answer: VersusReply }) {
  const { labelOf } = useMarket();
  const discussed = features.filter((compared) => compared.item.mentions || compared.rival.mentions);
  if (discussed.length === 0) return null;
  return (
    <Card title="What reviewers say" lead="Their own words, from any time, behind each score out of 100.">
      <LongList entries={discussed} first={TOPICS_SHOWN}>
        {(shown) =>
          shown.map(
            ({ feature, sentences, ...values }) =>
              sentences && (
                <div key={feature} className="topic">
                  <h3>{capital(labelOf(feature))}</h3>
                  <Quotes name={shortName(item)} value={values.item} sentences={sentences.item} />
                  <Quotes name={shortName(rival)} value={values.rival} sentences={sentences.rival} />
                </div>
              ),
          )
        }
      </LongList>
    </Card>
  );
}
