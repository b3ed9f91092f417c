import { capital, counted, label, listed, percent, whole } from "../../../core/wording.ts";
import type { Brief } from "../../../markets/insights/brief/schema.ts";
import { spanText } from "../../../markets/insights/periods.ts";
import type {
  Figures,
  Groups,
  Mark,
  Opinions,
  SentenceList,
  Shift,
  Standing,
  Theme,
  Topic,
  Trend,
} from "../../../markets/insights/schemas.ts";
import { themesOn } from "../../../markets/insights/themes/wording.ts";
import { isClear } from "../../../markets/insights/verdicts.ts";
import {
  concentrationText,
  costText,
  filterText,
  phrasesText,
  ratingText,
  readText,
  selectionText,
  shareText,
  shiftDetail,
  shiftText,
  sourceText,
  stillText,
  titleOf,
} from "../../../markets/insights/wording.ts";
import { lines, NAME_WIDTH, oneLine, paragraphs } from "../answers/tables.ts";
import { type TextColumn, table } from "../terminal.ts";

/** More would not fit a terminal's width. */
const MOST_FEATURES = 6;
const MOST_THEMES = { negative: 10, positive: 5 };
const SIGNS = { positive: "+", negative: "−", neutral: "·" };
const MEASURES = { positive: "", complaints: ", by complaints", mark: ", by marks" };
const FEATURE_KEY = "Under a topic: the share of its mentions that are positive, and their number.";

const right = <Row>(title: string, cell: TextColumn<Row>["cell"]): TextColumn<Row> => ({ title, cell, align: "right" });

const headingOf = ({ subject, rivals }: Trend | Opinions): string =>
  oneLine(rivals.length > 0 ? `${subject.name}, against ${listed(rivals.map(({ name }) => name))}` : subject.name);

function featureColumns(answer: Trend | Groups, rows: Figures[]): TextColumn<Figures>[] {
  const mentions = (feature: string) => rows.reduce((sum, row) => sum + row.features[feature].mentions, 0);
  const cell = ({ positive, mentions }: Figures["features"][string]) =>
    mentions === 0 ? "–" : `${shareText(positive, mentions)} of ${whole(mentions)}`;
  const marks = Object.entries(answer.markScales).map(([mark, scale]) =>
    right<Figures>(`${titleOf(answer, mark)} mark`, (row) => ratingText(row.marks[mark], scale)),
  );
  const topics = answer.features
    .toSorted((a, b) => mentions(b) - mentions(a))
    .map((feature) => right<Figures>(titleOf(answer, feature), (row) => cell(row.features[feature])));
  return [...marks, ...topics.slice(0, Math.max(MOST_FEATURES / 2, MOST_FEATURES - marks.length))];
}

export function renderTrend(trend: Trend): string {
  const { periods, scale } = trend;
  type Period = Trend["periods"][number];
  const ratingOf = (title: string, of: Period[]) =>
    right<Period>(title, ({ period }) => ratingText(of.find((other) => other.period === period) ?? {}, scale));
  const shiftLines = (shift: Shift & { item?: { name: string } }) =>
    `${shift.better ? "▲" : "▼"} ${oneLine(shift.item ? `${shift.item.name}: ` : "")}${shiftText(shift, trend)}.\n  ${shiftDetail(shift)}`;
  const shifts = [...trend.shifts, ...trend.complaintShifts];
  const columns: TextColumn<Period>[] = [
    { title: "Period", cell: ({ period }) => period },
    right("Reviews", ({ reviews }) => whole(reviews)),
    right("With text", ({ read }) => whole(read)),
    ...(scale
      ? [ratingOf("Rating", periods), ratingOf("Rivals", trend.rivalPeriods), ratingOf("Market", trend.marketPeriods)]
      : []),
    ...featureColumns(trend, periods),
  ];
  return paragraphs(
    lines(headingOf(trend), oneLine(selectionText(trend))),
    periods.length > 0 && lines(table(periods, columns), trend.features.length > 0 && FEATURE_KEY),
    periods.length > 0 && (lines(...shifts.map(shiftLines)) || stillText(trend)),
    lines(...(trend.rivalShifts ?? []).map(shiftLines)),
    lines(...trend.notes),
  );
}

/** One set of figures: the whole, or one value of a split. */
function renderStanding(opinions: Opinions, { totals, topics, marks }: Standing, title: string): string {
  const { scale, markScales, previousPeriod } = opinions;
  const others = [["Rivals", "rivals"] as const, ...(previousPeriod ? [["Before", "previous"] as const] : [])];
  const name = { title: "Topic", cell: ({ feature }: Topic | Mark) => titleOf(opinions, feature) };
  const topicColumns: TextColumn<Topic>[] = [
    name,
    right("Mentions", ({ mentions }) => whole(mentions)),
    right("Complaints", ({ negative }) => whole(negative)),
    ...(scale ? [right<Topic>("They cost", ({ cost }) => (cost === undefined ? "–" : costText(cost, scale)))] : []),
    right("Positive", ({ positive, mentions }) => shareText(positive, mentions)),
    ...others.flatMap(([heading, other]): TextColumn<Topic>[] => [
      right(heading, ({ [other]: counts }) => counts && shareText(counts.positive, counts.mentions)),
      { title: "We are", cell: ({ [other]: counts }) => counts && counts.verdict + MEASURES[counts.measure] },
    ]),
  ];
  const markColumns: TextColumn<Mark>[] = [
    { ...name, title: "Mark" },
    right("Reviewers", ({ rated }) => whole(rated)),
    right("Mean", (mark) => ratingText(mark, markScales[mark.feature])),
    ...others.flatMap(([heading, other]): TextColumn<Mark>[] => [
      right(heading, (mark) => ratingText(mark[other] ?? {}, markScales[mark.feature])),
      { title: "We are", cell: (mark) => mark[other]?.verdict },
    ]),
  ];
  const spokenOf = topics.filter(({ mentions, rivals }) => mentions > 0 || isClear(rivals.verdict));
  const rating = scale ? `, rated ${ratingText(totals, scale)}. Rivals: ${ratingText(totals.rivals, scale)}` : "";
  return paragraphs(
    lines(oneLine(`${title}: ${counted(totals.reviews, "review")}${rating}.`), `${readText(totals)}.`),
    spokenOf.length > 0 && table(spokenOf, topicColumns),
    marks.some(({ rated }) => rated > 0) && table(marks, markColumns),
  );
}

function renderThemes(opinions: Opinions, side: Theme["polarity"]): string | false {
  const { scale } = opinions;
  const themes = themesOn(side, opinions).slice(0, MOST_THEMES[side]);
  const hasCosts = scale && side === "negative";
  return (
    themes.length > 0 &&
    table<Theme>(themes, [
      { title: side === "negative" ? "Complaint" : "Praise", cell: ({ name }) => capital(name), width: NAME_WIDTH },
      { title: "Topic", cell: ({ feature }) => (feature ? titleOf(opinions, feature) : "–") },
      right("Reviews", ({ reviews }) => whole(reviews)),
      right("Ours", ({ share }) => percent(share)),
      right("Rivals", ({ rivalsShare }) => (rivalsShare === undefined ? "–" : percent(rivalsShare))),
      ...(hasCosts ? [right<Theme>("It costs", ({ cost }) => (cost === undefined ? "–" : costText(cost, scale)))] : []),
      { title: "Lately", cell: ({ trend }) => trend?.direction },
      { title: "Id", cell: ({ id }) => id },
    ])
  );
}

export function renderOpinions(opinions: Opinions): string {
  const { previousPeriod, split, splits = [] } = opinions;
  const details = ({ feature, praise, complaints, concentration }: Topic) =>
    (praise.phrases.length + complaints.phrases.length > 0 || concentration) &&
    lines(
      titleOf(opinions, feature),
      praise.phrases.length > 0 && `  + ${phrasesText(praise.phrases)}`,
      complaints.phrases.length > 0 && `  − ${phrasesText(complaints.phrases)}`,
      concentration && `  ${oneLine(concentrationText(concentration))}.`,
    );
  return paragraphs(
    lines(headingOf(opinions), renderStanding(opinions, opinions, selectionText(opinions))),
    previousPeriod && `Before is ${spanText(previousPeriod)}.`,
    renderThemes(opinions, "negative"),
    renderThemes(opinions, "positive"),
    lines(...opinions.topics.map(details)),
    ...splits.map((part) => renderStanding(opinions, part, capital(filterText(`${split}=${part.value}`)))),
    lines(...opinions.notes),
  );
}

export function renderSentences({ sentences, total, subject, scale, labels, notes }: SentenceList): string {
  const shown = sentences.map((sentence) => {
    const { polarity, text, item, feature } = sentence;
    const source = [sourceText(sentence, scale), subject.items > 1 && item.name, feature && labels[feature]];
    return oneLine(`${SIGNS[polarity]} ${text} [${source.filter(Boolean).join(" · ")}]`);
  });
  return paragraphs(lines(...shown), lines(`${whole(shown.length)} of ${counted(total, "sentence")}.`, ...notes));
}

export function renderGroups(answer: Groups): string {
  const { by, groups, total, scale, choices } = answer;
  if (by === undefined)
    return "The market has nothing to group by. Make a column of brands or owners a categorical feature.";
  const rows = table<Groups["groups"][number]>(groups, [
    { title: label(by), cell: ({ name }) => name, width: NAME_WIDTH },
    right("Items", ({ items }) => whole(items)),
    right("Reviews", ({ reviews }) => whole(reviews)),
    ...(scale ? [right<Figures>("Rating", (group) => ratingText(group, scale))] : []),
    ...featureColumns(answer, groups),
  ]);
  return paragraphs(
    rows,
    lines(FEATURE_KEY, `${whole(groups.length)} of ${counted(total, "group")}. --by takes ${listed(choices)}.`),
  );
}

export const renderBrief = ({ summary, actions, opinions }: Brief): string =>
  paragraphs(
    lines(oneLine(`${selectionText(opinions)}. ${readText(opinions.totals)}.`), ...summary.map(oneLine)),
    ...actions.map(({ title, why, quote }, at) =>
      lines(`${at + 1}. ${oneLine(title)}`, `   ${oneLine(why)}`, quote && `   > ${oneLine(quote.text)}`),
    ),
    lines(...opinions.notes),
  );
