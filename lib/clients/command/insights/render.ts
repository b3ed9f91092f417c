import { counted, label, listed, whole } from "../../../core/wording.ts";
import type { Brief } from "../../../markets/insights/brief/schema.ts";
import { spanText } from "../../../markets/insights/periods.ts";
import type {
  Figures,
  Groups,
  Opinions,
  SentenceList,
  Shift,
  Topic,
  Trend,
} from "../../../markets/insights/schemas.ts";
import {
  costText,
  phrasesText,
  ratingText,
  shareText,
  shiftDetail,
  shiftText,
  sourceText,
  stillText,
} from "../../../markets/insights/wording.ts";
import { lines, NAME_WIDTH, oneLine, paragraphs } from "../answers/tables.ts";
import { type Column, table } from "../terminal.ts";

/** More would not fit a terminal's width. */
const MOST_FEATURES = 6;
const SIGNS = { positive: "+", negative: "−", neutral: "·" };
const FEATURE_KEY = "Under a topic: the share of its mentions that are positive, and their number.";

const right = <Row>(title: string, cell: Column<Row>["cell"]): Column<Row> => ({ title, cell, align: "right" });

const titleOf = ({ subject, rivals }: Trend | Opinions): string =>
  oneLine(rivals.length > 0 ? `${subject.name}, against ${listed(rivals.map(({ name }) => name))}` : subject.name);

function featureColumns(features: string[], rows: Figures[]): Column<Figures>[] {
  const mentions = (feature: string) => rows.reduce((sum, row) => sum + row.features[feature].mentions, 0);
  const cell = ({ positive, mentions }: Figures["features"][string]) =>
    mentions === 0 ? "–" : `${shareText(positive, mentions)} of ${whole(mentions)}`;
  return features
    .toSorted((a, b) => mentions(b) - mentions(a))
    .slice(0, MOST_FEATURES)
    .map((feature) => right(label(feature), (row) => cell(row.features[feature])));
}

export function renderTrend(trend: Trend): string {
  const { periods, scale } = trend;
  type Period = Trend["periods"][number];
  const ratingOf = (title: string, of: Period[]) =>
    right<Period>(title, ({ period }) => ratingText(of.find((other) => other.period === period) ?? {}, scale));
  const shiftLines = (shift: Shift & { item?: { name: string } }) =>
    `${shift.better ? "▲" : "▼"} ${oneLine(shift.item ? `${shift.item.name}: ` : "")}${shiftText(shift, scale)}.\n  ${shiftDetail(shift)}`;
  const shifts = [...trend.shifts, ...trend.complaintShifts];
  const columns: Column<Period>[] = [
    { title: "Period", cell: ({ period }) => period },
    right("Reviews", ({ reviews }) => whole(reviews)),
    ...(scale
      ? [ratingOf("Rating", periods), ratingOf("Rivals", trend.rivalPeriods), ratingOf("Market", trend.marketPeriods)]
      : []),
    ...featureColumns(trend.features, periods),
  ];
  return paragraphs(
    titleOf(trend),
    periods.length > 0 && lines(table(periods, columns), trend.features.length > 0 && FEATURE_KEY),
    periods.length > 0 && (lines(...shifts.map(shiftLines)) || stillText(trend)),
    lines(...(trend.rivalShifts ?? []).map(shiftLines)),
    lines(...trend.notes),
  );
}

export function renderOpinions(opinions: Opinions): string {
  const { totals, scale, period, previousPeriod } = opinions;
  const topics = opinions.topics.filter(({ mentions }) => mentions > 0);
  const against = (title: string, other: "rivals" | "previous"): Column<Topic>[] => [
    right(title, ({ [other]: counts }) => counts && shareText(counts.positive, counts.mentions)),
    {
      title: "We are",
      cell: ({ [other]: counts }) => `${counts?.verdict}${counts?.measure === "complaints" ? ", by complaints" : ""}`,
    },
  ];
  const columns: Column<Topic>[] = [
    { title: "Topic", cell: ({ feature }) => label(feature) },
    right("Mentions", ({ mentions }) => whole(mentions)),
    right("Complaints", ({ negative }) => whole(negative)),
    ...(scale ? [right<Topic>("They cost", ({ cost }) => (cost === undefined ? "–" : costText(cost, scale)))] : []),
    right("Positive", ({ positive, mentions }) => shareText(positive, mentions)),
    ...against("Rivals", "rivals"),
    ...(previousPeriod ? against("Before", "previous") : []),
  ];
  const phrases = ({ feature, praise, complaints }: Topic) =>
    praise.phrases.length + complaints.phrases.length > 0 &&
    lines(
      label(feature),
      praise.phrases.length > 0 && `  + ${phrasesText(praise.phrases)}`,
      complaints.phrases.length > 0 && `  − ${phrasesText(complaints.phrases)}`,
    );
  const rating = scale ? `, rated ${ratingText(totals, scale)}. Rivals: ${ratingText(totals.rivals, scale)}` : "";
  return paragraphs(
    lines(
      titleOf(opinions),
      `${period ? spanText(period) : "All time"}: ${counted(totals.reviews, "review")}${rating}.`,
    ),
    topics.length > 0 && lines(table(topics, columns), previousPeriod && `Before is ${spanText(previousPeriod)}.`),
    lines(...topics.map(phrases)),
    lines(...opinions.notes),
  );
}

export function renderSentences({ sentences, total, unsure, subject, scale, notes }: SentenceList): string {
  const shown = sentences.map((sentence) => {
    const source = [
      sourceText(sentence, scale),
      subject.items > 1 && sentence.item.name,
      sentence.feature,
      !sentence.sure && "not sure",
    ];
    return oneLine(`${SIGNS[sentence.polarity]} ${sentence.text} [${source.filter(Boolean).join(" · ")}]`);
  });
  const hidden =
    unsure > 0 && sentences.every(({ sure }) => sure)
      ? ` Not sure, and listed only with --unsure: ${whole(unsure)}.`
      : "";
  return paragraphs(
    lines(...shown),
    lines(`${whole(shown.length)} of ${counted(total, "sentence")}.${hidden}`, ...notes),
  );
}

export function renderGroups({ by, groups, total, scale, features, choices }: Groups): string {
  if (by === undefined)
    return "The market has nothing to group by. Make a column of brands or owners a categorical feature.";
  const rows = table<Groups["groups"][number]>(groups, [
    { title: label(by), cell: ({ name }) => name, width: NAME_WIDTH },
    right("Items", ({ items }) => whole(items)),
    right("Reviews", ({ reviews }) => whole(reviews)),
    ...(scale ? [right<Figures>("Rating", (group) => ratingText(group, scale))] : []),
    ...featureColumns(features, groups),
  ]);
  return paragraphs(
    rows,
    lines(FEATURE_KEY, `${whole(groups.length)} of ${counted(total, "group")}. --by takes ${listed(choices)}.`),
  );
}

export const renderBrief = ({ summary, actions, opinions }: Brief): string =>
  paragraphs(
    lines(...summary.map(oneLine)),
    ...actions.map(({ title, why }, at) => `${at + 1}. ${oneLine(title)}\n   ${oneLine(why)}`),
    lines(...opinions.notes),
  );
