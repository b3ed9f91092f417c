import { capital, counted, label, listed, quoted, spoken, whole } from "../../../core/wording.ts";
import { type Markup, plainTag, type Tag, tag, toHtml } from "../markup.ts";
import { spanText } from "../periods.ts";
import type { Figures, Shift, Topic } from "../schemas.ts";
import { INSIGHTS_STYLE } from "../style.ts";
import { type EvidenceLink, table, topicTable } from "../topic-table.ts";
import { type Plotted, plottedOf, trendChart, trendKey } from "../trend-chart.ts";
import { dateText, ratingText, shareText, shiftDetail, shiftText, sourceText, stillText } from "../wording.ts";
import type { Action, Brief } from "./schema.ts";
import { FILE_STYLE } from "./style.ts";

/* What keeps the page to three sheets. The workbook has the rest. */
const MOST = { topics: 10, shifts: 4, rivalShifts: 4, charts: 4, periods: 24, rivals: 8 };

const section = (title: string, ...children: Markup[]): Tag => plainTag("section", plainTag("h2", title), children);
const aside = (text: string): Tag => plainTag("p.aside", text);

/** One review is too few to name a topic for, and so is praise that complaints outnumber. */
function mostOn(side: "positive" | "negative", topics: Pick<Topic, "feature" | "positive" | "negative">[]) {
  return topics
    .filter((topic) => topic[side] > 1 && (side === "negative" || topic.positive > topic.negative))
    .sort((a, b) => b[side] - a[side])
    .at(0);
}

function header({ market, date, summary, opinions }: Brief): Tag {
  const { subject, period = opinions.dates } = opinions;
  const facts = [subject.items > 1 && counted(subject.items, "item"), period && `Reviews of ${spanText(period)}`];
  return plainTag(
    "header",
    plainTag("p.eyebrow", plainTag("span", `Competitor brief · ${market}`), plainTag("span", dateText(date))),
    plainTag("h1", subject.name),
    aside(facts.filter(Boolean).join(" · ")),
    plainTag("p.gist", summary.join(" ")),
  );
}

function keyFigures({ opinions: { totals, scale, topics, previousPeriod } }: Brief): Markup {
  const figure = (name: string, value: string, ...detail: (string | false | undefined)[]) =>
    plainTag(
      "div",
      plainTag("dt", name),
      plainTag("dd", plainTag("strong", value), plainTag("small", detail.filter(Boolean).join(" · "))),
    );
  const { rivals, market, previous } = totals;
  const beside = (name: string, other?: { rating?: number }) =>
    other?.rating !== undefined && `${name} ${ratingText(other, scale)}`;
  const most = (side: "positive" | "negative", name: string) => {
    const topic = mostOn(side, topics);
    return topic && figure(name, label(topic.feature), `in ${counted(topic[side], "review")}`);
  };
  return (
    totals.reviews > 0 &&
    plainTag(
      "dl.key-figures",
      totals.rating !== undefined &&
        figure(
          "Rating",
          ratingText(totals, scale),
          beside("rivals", rivals),
          beside("market", market),
          beside("before", previous),
        ),
      figure(
        "Reviews",
        whole(totals.reviews),
        previous && previousPeriod && `${whole(previous.reviews)} in the period before`,
      ),
      most("positive", "Praised most"),
      most("negative", "Faulted most"),
    )
  );
}

function actions({ actions, opinions: { scale, subject } }: Brief, link?: EvidenceLink): Markup {
  const entry = ({ title, why, quote, evidence }: Action) =>
    plainTag(
      "li",
      plainTag("h3", title),
      plainTag("p", why, link && evidence && [" ", tag("a", { href: link(evidence) }, "Read them")]),
      quote &&
        plainTag(
          "blockquote",
          tag("q", { lang: quote.language }, quote.text),
          plainTag(
            "small",
            [subject.items > 1 && quote.item.name, sourceText(quote, scale)].filter(Boolean).join(" · "),
          ),
        ),
    );
  const isShort = actions.length < 3;
  return section(
    "What to do next",
    plainTag("ol.to-do", actions.map(entry)),
    isShort && aside(`The reviews support no ${actions.length > 0 ? "further " : ""}advice.`),
  );
}

export const shiftList = (
  shifts: (Shift & { item?: { name: string } })[],
  scale: Brief["trend"]["scale"],
  after?: (shift: Shift) => Markup,
): Tag =>
  plainTag(
    "ul.shifts",
    shifts.map((shift) =>
      plainTag(
        `li.${shift.better ? "better" : "worse"}`,
        plainTag("p", shift.item && plainTag("strong", `${shift.item.name}: `), `${shiftText(shift, scale)}.`),
        plainTag("small", shiftDetail(shift), after?.(shift)),
      ),
    ),
  );

/** Stars first, since they sum up the rest, and then the newest. */
const leading = <Found extends Shift>(shifts: Found[], most: number): Found[] =>
  shifts
    .toSorted(
      (a, b) => Number(b.measure === "rating") - Number(a.measure === "rating") || b.since.localeCompare(a.since),
    )
    .slice(0, most)
    .sort((a, b) => b.since.localeCompare(a.since));

function moves({ trend, opinions, actions }: Brief, link?: EvidenceLink): Markup {
  const gaps = trend.notes.map((note) => aside(note.replaceAll("`", "")));
  if (trend.periods.length === 0) return section("What moved", gaps);
  const all = [...trend.shifts, ...trend.complaintShifts];
  const [ours, theirs] = [leading(all, MOST.shifts), leading(trend.rivalShifts ?? [], MOST.rivalShifts)];
  const topics = [
    ...actions.map(({ evidence }) => evidence?.feature),
    ...opinions.topics.map(({ feature }) => feature),
  ];
  const wanted: Plotted[] = [
    { feature: "rating", measure: "rating" },
    ...ours,
    ...topics.flatMap((feature) => opinions.topics.filter((topic) => topic.feature === feature).map(plottedOf)),
  ];
  const charts = wanted
    .filter(({ feature }, at) => wanted.findIndex((other) => other.feature === feature) === at)
    .flatMap((plotted) => {
      const feature = plotted.measure === "rating" ? undefined : plotted.feature;
      const toPeriod = link && ((period: string) => link({ feature, from: period, to: period }));
      return (
        trendChart(trend, plotted, { link: toPeriod, until: opinions.period?.to, mostPeriods: MOST.periods }) ?? []
      );
    });
  const side = (
    title: string,
    shifts: Shift[],
    count: number,
    still = "Nothing moved lately by more than chance explains.",
  ) =>
    plainTag(
      "div",
      plainTag("h3", title),
      shifts.length > 0 ? shiftList(shifts, trend.scale) : aside(still),
      count > shifts.length && aside(`And ${counted(count - shifts.length, "more shift")}.`),
    );
  return section(
    "What moved",
    plainTag(
      "div.sides",
      side("For us", ours, all.length, trend.periods.length === 1 ? stillText(trend) : undefined),
      trend.rivals.length > 0 && side("For them", theirs, trend.rivalShifts?.length ?? 0),
    ),
    trend.periods.length > 1 &&
      plainTag("div.pictures", plainTag("div.trend-charts", charts.slice(0, MOST.charts)), trendKey(trend)),
    gaps,
  );
}

function itemTable(
  name: string,
  items: (Figures & { name: string; why?: string })[],
  { opinions: { scale } }: Brief,
): Tag {
  const most = ({ features, reviews }: Figures, side: "positive" | "negative") => {
    const topic = mostOn(
      side,
      Object.entries(features).map(([feature, counts]) => ({ feature, ...counts })),
    );
    return topic ? [label(topic.feature), plainTag("small", `${shareText(topic[side], reviews)} of reviews`)] : "–";
  };
  return table(
    name,
    [name, "#Reviews", scale && "#Rating", "Praised most", "Faulted most"],
    items.map((item) => [
      [item.name, item.why && plainTag("small", capital(item.why))],
      whole(item.reviews),
      ratingText(item, scale),
      most(item, "positive"),
      most(item, "negative"),
    ]),
  );
}

function news({ news }: Brief): Markup {
  if (!news) return false;
  const side = (title: string, pieces: typeof news.prices) =>
    plainTag(
      "div",
      plainTag("h3", title),
      pieces.length === 0
        ? aside("None seen.")
        : plainTag(
            "ul.pieces",
            pieces.map(({ date, text }) => plainTag("li", text, plainTag("small", dateText(date)))),
          ),
    );
  const more = news.more > 0 ? ` It has ${counted(news.more, "more piece")} of news.` : "";
  return section(
    "Their prices and sites",
    plainTag("div.sides", side("Price moves", news.prices), side("Site news", news.sites)),
    aside(
      `As seen since ${dateText(news.since)} by the watch ${listed(news.watches.map((name) => quoted(name)))}.${more}`,
    ),
  );
}

function footer({ opinions }: Brief): Tag {
  const hasCosts = opinions.topics.some(({ cost }) => cost !== undefined);
  return plainTag(
    "footer",
    "Made by Compset. A program read the reviews, and misreads some. A win, a loss or a shift is named only where chance is unlikely to explain it. Rivals' reviews are pooled. ",
    hasCosts &&
      "A complaint's cost is how far its reviews fall short of those with no complaint, spread over all ratings. ",
    opinions.previousPeriod && `The period before is ${spanText(opinions.previousPeriod)}.`,
  );
}

export function briefPage(brief: Brief, link?: EvidenceLink): Tag {
  const { opinions, rivals, members } = brief;
  const topics = topicTable(opinions, { link, most: MOST.topics });
  const unlisted = opinions.topics.filter(({ mentions }) => mentions > 0).slice(MOST.topics);
  const notes = opinions.notes.filter((note) => !brief.trend.notes.includes(note));
  return plainTag(
    "article.brief",
    header(brief),
    notes.length > 0 && plainTag("p.caution", notes.join(" ")),
    keyFigures(brief),
    actions(brief, link),
    topics &&
      section(
        "Where we win and lose",
        topics,
        unlisted.length > 0 && aside(`Less talked of: ${listed(unlisted.map(({ feature }) => spoken(feature)))}.`),
      ),
    moves(brief, link),
    rivals.length > 0 && section("Who we are up against", itemTable("Rival", rivals.slice(0, MOST.rivals), brief)),
    members.length > 0 &&
      section(
        members.length < opinions.subject.items ? "Our most reviewed" : "One by one",
        itemTable("Item", members, brief),
      ),
    news(brief),
    footer(brief),
  );
}

/** One file, which needs no script and can fetch nothing. */
export function briefHtml(brief: Brief): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
${toHtml(plainTag("title", `${brief.opinions.subject.name}: competitor brief`))}
<style>${FILE_STYLE}${INSIGHTS_STYLE}</style>
</head>
<body><main>${toHtml(briefPage(brief))}</main></body>
</html>
`;
}
