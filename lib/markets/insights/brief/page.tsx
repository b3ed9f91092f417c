import type { ReactNode } from "react";
import { capital, counted, listed, quoted, spoken, whole } from "../../../core/wording.ts";
import { spanText } from "../periods.ts";
import type { Figures, Opinions, Shift, Topic } from "../schemas.ts";
import { ThemeTable } from "../themes/table.tsx";
import { themesOn } from "../themes/wording.ts";
import { ReadThem } from "../views/evidence.tsx";
import { ShiftList } from "../views/shift-list.tsx";
import { MarkTable, numeric, remarked, Sheet, shownTopics, TopicTable } from "../views/tables.tsx";
import { plottedOf, TrendChart, TrendKey } from "../views/trend-chart.tsx";
import {
  concentrationText,
  dateText,
  type Measured,
  ratingText,
  readText,
  selectionText,
  shareText,
  sourceText,
  stillText,
  titleOf,
} from "../wording.ts";
import { ACTIONS } from "./findings.ts";
import type { Brief, WatchNews } from "./schema.ts";

/* What keeps the page to three sheets. The workbook has the rest. */
const MOST = { topics: 10, themes: 5, shifts: 4, rivalShifts: 4, charts: 4, periods: 24, rivals: 8 };

const Section = ({ title, children }: { title: string; children: ReactNode }) => (
  <section>
    <h2>{title}</h2>
    {children}
  </section>
);

const Aside = ({ children }: { children: ReactNode }) => <p className="aside">{children}</p>;

const facts = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");

/** One or two reviews are too few to name a topic for, and so is praise that complaints outnumber. */
function mostOn(side: "positive" | "negative", topics: Pick<Topic, "feature" | "positive" | "negative">[]) {
  return topics
    .filter((topic) => topic[side] > 2 && (side === "negative" || topic.positive > topic.negative))
    .sort((a, b) => b[side] - a[side])
    .at(0);
}

function Header({ market, date, summary, opinions }: Brief) {
  const { subject, totals, only, period = opinions.dates } = opinions;
  return (
    <header>
      <p className="eyebrow">
        <span>Competitor brief · {spoken(market.replaceAll("-", " "))}</span>
        <span>{dateText(date)}</span>
      </p>
      <h1>{subject.name}</h1>
      <Aside>
        {facts(
          subject.items > 1 && counted(subject.items, "item"),
          selectionText({ period, only }),
          totals.reviews > 0 && readText(totals),
        )}
      </Aside>
      <p className="gist">{summary.join(" ")}</p>
    </header>
  );
}

const Figure = ({ name, value, detail }: { name: string; value: string; detail?: string }) => (
  <div>
    <dt>{name}</dt>
    <dd>
      <strong>{value}</strong>
      <small>{detail}</small>
    </dd>
  </div>
);

function KeyFigures({ opinions }: Brief) {
  const { totals, scale, topics } = opinions;
  const { rivals, market, previous } = totals;
  const beside = (name: string, other?: { rating?: number }) =>
    other?.rating !== undefined && `${name} ${ratingText(other, scale)}`;
  const most = (side: "positive" | "negative", name: string) => {
    const topic = mostOn(side, topics);
    return (
      topic && (
        <Figure name={name} value={titleOf(opinions, topic.feature)} detail={`in ${counted(topic[side], "review")}`} />
      )
    );
  };
  return (
    <dl className="key-figures">
      {totals.rating !== undefined && (
        <Figure
          name="Rating"
          value={ratingText(totals, scale)}
          detail={facts(beside("rivals", rivals), beside("market", market), beside("before", previous))}
        />
      )}
      <Figure
        name="Reviews"
        value={whole(totals.reviews)}
        detail={previous && `${whole(previous.reviews)} in the period before`}
      />
      {most("positive", "Praised most")}
      {most("negative", "Faulted most")}
    </dl>
  );
}

function Actions({ actions, opinions: { scale, subject } }: Brief) {
  return (
    <Section title="What to do next">
      <ol className="to-do">
        {actions.map(({ title, why, quote, evidence }) => (
          <li key={title}>
            <h3>{title}</h3>
            <p>
              {why}
              {evidence && <ReadThem of={evidence} />}
            </p>
            {quote && (
              <blockquote>
                <q lang={quote.language}>{quote.text}</q>
                <small>{facts(subject.items > 1 && quote.item.name, sourceText(quote, scale))}</small>
              </blockquote>
            )}
          </li>
        ))}
      </ol>
      {actions.length < ACTIONS && <Aside>The reviews support no {actions.length > 0 && "further "}advice.</Aside>}
    </Section>
  );
}

/** Where each topic's complaints gather. */
export function Concentrations({ opinions }: { opinions: Opinions }) {
  return (
    <ul className="pieces">
      {opinions.topics.map(
        ({ feature, concentration: found }) =>
          found && (
            <li key={feature}>
              <strong>{titleOf(opinions, feature)}:</strong> {concentrationText(found)}.
              <ReadThem
                of={{ feature, polarity: "negative", ...opinions.period, only: [`${found.attribute}=${found.value}`] }}
              />
            </li>
          ),
      )}
    </ul>
  );
}

function Standing({ opinions }: Brief) {
  const shown = shownTopics(opinions, MOST.topics);
  const themes = themesOn("negative", opinions).slice(0, MOST.themes);
  const unlisted = shownTopics(opinions).filter((topic) => !shown.includes(topic));
  return (
    <>
      {shown.length > 0 && (
        <Section title="Where we win and lose">
          <TopicTable opinions={opinions} topics={shown} />
          {unlisted.length > 0 && (
            <Aside>Less talked of: {listed(unlisted.map(({ feature }) => opinions.labels[feature]))}.</Aside>
          )}
        </Section>
      )}
      {themes.length > 0 && (
        <Section title="What they complain of">
          <ThemeTable name="Complaint" themes={themes} opinions={opinions} />
        </Section>
      )}
      {opinions.marks.some(({ rated }) => rated > 0) && (
        <Section title="How reviewers mark us">
          <MarkTable opinions={opinions} />
        </Section>
      )}
      {opinions.topics.some(({ concentration }) => concentration) && (
        <Section title="Who complains">
          <Concentrations opinions={opinions} />
        </Section>
      )}
    </>
  );
}

/** Stars first, since they sum up the rest, and then the newest. */
const leading = <Found extends Shift>(shifts: Found[], most: number): Found[] =>
  shifts
    .toSorted(
      (a, b) => Number(b.measure === "rating") - Number(a.measure === "rating") || b.since.localeCompare(a.since),
    )
    .slice(0, most)
    .sort((a, b) => b.since.localeCompare(a.since));

function Moves({ trend, opinions, actions }: Brief) {
  const own = [...trend.shifts, ...trend.complaintShifts];
  const features = [...actions, ...opinions.topics, ...opinions.marks].map(({ feature }) => feature);
  const wanted: Measured[] = [
    ...(trend.scale ? [{ feature: "rating", measure: "rating" } as const] : []),
    ...leading(own, MOST.shifts),
    ...features.flatMap((name): Measured[] => [
      ...opinions.marks
        .filter(({ feature, rated }) => feature === name && rated > 0)
        .map(({ feature }) => ({ feature, measure: "mark" as const })),
      ...opinions.topics.filter(({ feature, mentions }) => feature === name && mentions > 0).map(plottedOf),
    ]),
  ];
  const charts = wanted.filter(({ feature }, at) => wanted.findIndex((other) => other.feature === feature) === at);
  const side = (
    title: string,
    shifts: Shift[],
    most: number,
    still = "Nothing moved lately by more than chance explains.",
  ) => (
    <div>
      <h3>{title}</h3>
      {shifts.length > 0 ? <ShiftList shifts={leading(shifts, most)} trend={trend} /> : <Aside>{still}</Aside>}
      {shifts.length > most && <Aside>And {counted(shifts.length - most, "more shift")}.</Aside>}
    </div>
  );
  return (
    <Section title="What moved">
      {trend.periods.length > 0 && (
        <div className="sides">
          {side("For us", own, MOST.shifts, trend.periods.length === 1 ? stillText(trend) : undefined)}
          {trend.rivals.length > 0 && side("For them", trend.rivalShifts ?? [], MOST.rivalShifts)}
        </div>
      )}
      {trend.periods.length > 1 && (
        <div className="pictures">
          <div className="trend-charts">
            {charts.slice(0, MOST.charts).map((plotted) => (
              <TrendChart key={plotted.feature} trend={trend} plotted={plotted} mostPeriods={MOST.periods} />
            ))}
          </div>
          <TrendKey trend={trend} />
        </div>
      )}
      {trend.notes.length > 0 && <Aside>{trend.notes.join(" ")}</Aside>}
    </Section>
  );
}

type ListedItem = Figures & { id: string; name: string; why?: string };

function ItemTable({ name, items, opinions }: { name: string; items: ListedItem[]; opinions: Opinions }) {
  const most =
    (side: "positive" | "negative") =>
    ({ features, read }: Figures) => {
      const topic = mostOn(
        side,
        Object.entries(features).map(([feature, counts]) => ({ feature, ...counts })),
      );
      return topic
        ? remarked(titleOf(opinions, topic.feature), `${shareText(topic[side], read)} of written reviews`)
        : "–";
    };
  return (
    <Sheet<ListedItem>
      name={name}
      rows={items}
      keyOf={({ id }) => id}
      columns={[
        { title: name, cell: (item) => remarked(item.name, item.why && capital(item.why)) },
        numeric("Reviews", ({ reviews, read }) =>
          remarked(whole(reviews), read < reviews && `${whole(read)} with text`),
        ),
        opinions.scale && numeric("Rating", (item) => ratingText(item, opinions.scale)),
        { title: "Praised most", cell: most("positive") },
        { title: "Faulted most", cell: most("negative") },
      ]}
    />
  );
}

function News({ prices, sites, since, watches, more }: WatchNews) {
  const side = (title: string, pieces: typeof prices) => (
    <div>
      <h3>{title}</h3>
      {pieces.length === 0 && <Aside>None seen.</Aside>}
      <ul className="pieces">
        {pieces.map(({ date, text }) => (
          <li key={text}>{remarked(text, dateText(date))}</li>
        ))}
      </ul>
    </div>
  );
  return (
    <Section title="Their prices and sites">
      <div className="sides">
        {side("Price moves", prices)}
        {side("Site news", sites)}
      </div>
      <Aside>
        As seen since {dateText(since)} by the watch {listed(watches.map((name) => quoted(name)))}.
        {more > 0 && ` It has ${counted(more, "more piece")} of news.`}
      </Aside>
    </Section>
  );
}

export function BriefPage({ brief }: { brief: Brief }) {
  const { opinions, trend, rivals, members, news } = brief;
  const notes = opinions.notes.filter((note) => !trend.notes.includes(note));
  return (
    <article className="brief">
      <Header {...brief} />
      {notes.length > 0 && <p className="caution">{notes.join(" ")}</p>}
      {opinions.totals.reviews > 0 && <KeyFigures {...brief} />}
      <Actions {...brief} />
      <Standing {...brief} />
      {trend.periods.length + trend.notes.length > 0 && <Moves {...brief} />}
      {rivals.length > 0 && (
        <Section title="Who we are up against">
          <ItemTable name="Rival" items={rivals.slice(0, MOST.rivals)} opinions={opinions} />
        </Section>
      )}
      {members.length > 0 && (
        <Section title={members.length < opinions.subject.items ? "Our most reviewed" : "One by one"}>
          <ItemTable name="Item" items={members} opinions={opinions} />
        </Section>
      )}
      {news && <News {...news} />}
      <footer>
        Made by Compset. A program read the reviews, and misreads some. A win, a loss or a shift is named only where
        chance is unlikely to explain it. Rivals' reviews are pooled.
        {opinions.topics.some(({ cost }) => cost !== undefined) &&
          " A complaint's cost is how far its reviews fall short of the written ones with no complaint, spread over all ratings."}
        {opinions.previousPeriod && ` The period before is ${spanText(opinions.previousPeriod)}.`}
      </footer>
    </article>
  );
}
