import type { Cell, Sheet } from "../../../core/xlsx-writer.ts";
import type { Figures, Mark, Phrase, Sentence, Shift, Topic, Trend } from "../schemas.ts";
import { themesOn, themeTrendText } from "../themes/wording.ts";
import { measureName, readText, scaleOf, selectionText, titleOf, VERDICTS } from "../wording.ts";
import type { Brief } from "./schema.ts";

type SheetColumn<Row> = [title: string, cell: (row: Row) => Cell];

const sheet = <Row>(name: string, rows: readonly Row[], columns: SheetColumn<Row>[]): Sheet => ({
  name,
  columns: columns.map(([title]) => title),
  rows: rows.map((row) => columns.map(([, cell]) => cell(row))),
});

const share = (part = 0, all = 0): Cell => (all > 0 ? { share: part / all } : undefined);
const rounded = (value?: number): Cell => value && Number(value.toFixed(2));
const phrases = (found: Phrase[]): string => found.map(({ phrase, count }) => `${phrase} (${count})`).join(", ");

const OTHERS = [
  ["rivals", "rivals"],
  ["market", "the market"],
  ["previous", "the period before"],
] as const;
const SIDES = { positive: "Praise", negative: "Complaint", neutral: "Neither" };

function figureColumns(trend: Trend): SheetColumn<Figures>[] {
  return [
    ["Reviews", ({ reviews }) => reviews],
    ["With text", ({ read }) => read],
    ["With stars", ({ rated }) => rated],
    ["Rating", ({ rating }) => rounded(rating)],
    ...trend.features.flatMap((feature) =>
      (["mentions", "positive", "negative"] as const).map(
        (count): SheetColumn<Figures> => [
          `${titleOf(trend, feature)}: ${count}`,
          (row) => row.features[feature][count],
        ],
      ),
    ),
    ...Object.keys(trend.markScales).map(
      (mark): SheetColumn<Figures> => [`${titleOf(trend, mark)}: mark`, (row) => rounded(row.marks[mark].rating)],
    ),
  ];
}

/** The tables behind a brief. */
export function briefSheets(brief: Brief, sentences: readonly Sentence[]): Sheet[] {
  const { opinions, trend, news } = brief;
  const { subject, totals } = opinions;
  const periods = [trend.periods, trend.rivalPeriods, trend.marketPeriods].flatMap((list, at) =>
    list.map((figures) => ({ whose: [subject.name, "Rivals", "Market"][at], ...figures })),
  );
  const shifts: (Shift & { item?: { name: string } })[] = [
    ...trend.shifts,
    ...trend.complaintShifts,
    ...(trend.rivalShifts ?? []),
  ];
  const level = (shift: Shift, value: number): Cell => (scaleOf(shift, trend) ? rounded(value) : { share: value });
  const overview: Cell[][] = [
    ["Subject", subject.name],
    ["Period", selectionText(opinions)],
    ["Reviews with text", readText(totals)],
    ...(["reviews", "rating"] as const).flatMap((figure) => [
      [`Our ${figure}`, rounded(totals[figure])],
      [`Rivals' ${figure}`, rounded(totals.rivals[figure])],
      [`The market's ${figure}`, rounded(totals.market?.[figure])],
      [`Our ${figure} in the period before`, rounded(totals.previous?.[figure])],
    ]),
    ...brief.summary.map((line) => ["Summary", line]),
    ...brief.actions.map(({ title, why }) => ["To do", `${title}. ${why}`]),
    ...opinions.notes.map((note) => ["Note", note]),
  ];
  const tables = [
    sheet("Topics", opinions.topics, [
      ["Topic", ({ feature }) => titleOf(opinions, feature)],
      ["Mentions", ({ mentions }) => mentions],
      ["Positive", ({ positive }) => positive],
      ["Negative", ({ negative }) => negative],
      ["Positive share", ({ positive, mentions }) => share(positive, mentions)],
      ["Cost in stars", ({ cost }) => rounded(cost)],
      ["Reviews that complain", ({ negative }) => share(negative, totals.read)],
      ...OTHERS.flatMap(([other, name]): SheetColumn<Topic>[] => [
        [`Mentions, ${name}`, (topic) => topic[other]?.mentions],
        [`Negative, ${name}`, (topic) => topic[other]?.negative],
        [`Positive share, ${name}`, (topic) => share(topic[other]?.positive, topic[other]?.mentions)],
        [`Reviews that complain, ${name}`, (topic) => share(topic[other]?.negative, totals[other]?.read)],
        [`Against ${name}`, (topic) => topic[other] && VERDICTS[topic[other].verdict]],
      ]),
      ["Phrases of praise", ({ praise }) => phrases(praise.phrases)],
      ["Phrases of complaint", ({ complaints }) => phrases(complaints.phrases)],
    ]),
    sheet(
      "Themes",
      [...themesOn("negative", opinions), ...themesOn("positive", opinions)],
      [
        ["Theme", ({ name }) => name],
        ["Side", ({ polarity }) => SIDES[polarity]],
        ["Topic", ({ feature }) => feature && titleOf(opinions, feature)],
        ["Reviews", ({ reviews }) => reviews],
        ["Share", ({ reviews }) => share(reviews, totals.read)],
        ["Share, rivals", ({ rivalsReviews }) => share(rivalsReviews, totals.rivals.read)],
        ["Against rivals", ({ verdict }) => VERDICTS[verdict]],
        ["Cost in stars", ({ cost }) => rounded(cost)],
        ["Lately", ({ trend }) => trend && themeTrendText(trend)],
        ["Example", ({ examples }) => examples[0]?.text],
      ],
    ),
    sheet("Marks", opinions.marks, [
      ["Mark", ({ feature }) => titleOf(opinions, feature)],
      ["Out of", ({ feature }) => opinions.markScales[feature].high],
      ["Reviewers", ({ rated }) => rated],
      ["Mean", ({ rating }) => rounded(rating)],
      ...OTHERS.flatMap(([other, name]): SheetColumn<Mark>[] => [
        [`Mean, ${name}`, (mark) => rounded(mark[other]?.rating)],
        [`Against ${name}`, (mark) => mark[other] && VERDICTS[mark[other].verdict]],
      ]),
    ]),
    sheet("Rivals", brief.rivals, [
      ["Id", ({ id }) => id],
      ["Rival", ({ name }) => name],
      ["Why", ({ why }) => why],
      ...figureColumns(trend),
    ]),
    sheet("Our items", brief.members, [["Id", ({ id }) => id], ["Item", ({ name }) => name], ...figureColumns(trend)]),
    sheet("Trend", periods, [
      ["Whose", ({ whose }) => whose],
      ["Period", (row) => row.period],
      ...figureColumns(trend),
    ]),
    sheet("Shifts", shifts, [
      ["Whose", ({ item }) => (item ?? subject).name],
      ["What", (shift) => measureName(shift, trend)],
      ["Since", ({ since }) => since],
      ["From", (shift) => level(shift, shift.from)],
      ["To", (shift) => level(shift, shift.to)],
      ["Count before", ({ before }) => before.count],
      ["Count after", ({ after }) => after.count],
      ["Theme", ({ theme }) => theme?.name],
      ["Words", ({ words }) => phrases(words)],
    ]),
    sheet(
      "Prices and sites",
      [...(news?.prices ?? []), ...(news?.sites ?? [])],
      [
        ["Seen", ({ date }) => date],
        ["News", ({ text }) => text],
      ],
    ),
    sheet("Sentences", sentences, [
      ["Date", ({ date, precision }) => (precision ? date?.slice(0, precision === "year" ? 4 : 7) : date)],
      ["Item", ({ item }) => item.name],
      ["Topic", ({ feature }) => feature && titleOf(opinions, feature)],
      ["Side", ({ polarity }) => SIDES[polarity]],
      ["Stars", ({ rating }) => rating],
      ["Language", ({ language }) => language],
      ["Sentence", ({ text }) => text],
    ]),
  ];
  return [
    { name: "Summary", columns: ["What", "Value"], rows: overview },
    ...tables.filter(({ rows }) => [...rows].length > 0),
  ];
}
