import type { Cell, Sheet } from "../../../core/xlsx-writer.ts";
import type { Figures, Phrase, Sentence, Shift, Trend } from "../schemas.ts";
import type { Brief } from "./schema.ts";

type Column<Row> = [title: string, cell: (row: Row) => Cell];

const sheet = <Row>(name: string, rows: readonly Row[], columns: Column<Row>[]): Sheet => ({
  name,
  columns: columns.map(([title]) => title),
  rows: rows.map((row) => columns.map(([, cell]) => cell(row))),
});

const share = (part = 0, all = 0): Cell => (all > 0 ? { share: part / all } : undefined);
const phrases = (found: Phrase[]): string => found.map(({ phrase, count }) => `${phrase} (${count})`).join(", ");

function figureColumns({ features }: Trend): Column<Figures>[] {
  return [
    ["Reviews", ({ reviews }) => reviews],
    ["With stars", ({ rated }) => rated],
    ["Rating", ({ rating }) => rating],
    ...features.flatMap((feature) =>
      (["mentions", "positive", "negative"] as const).map(
        (count): Column<Figures> => [`${feature}: ${count}`, (row) => row.features[feature][count]],
      ),
    ),
  ];
}

/** The tables behind a brief. */
export function briefSheets(brief: Brief, sentences: readonly Sentence[]): Sheet[] {
  const { opinions, trend, news } = brief;
  const { subject, totals, period } = opinions;
  const periods = [trend.periods, trend.rivalPeriods, trend.marketPeriods].flatMap((list, at) =>
    list.map((figures) => ({ whose: [subject.name, "Rivals", "Market"][at], ...figures })),
  );
  const shifts: (Shift & { item?: { name: string } })[] = [
    ...trend.shifts,
    ...trend.complaintShifts,
    ...(trend.rivalShifts ?? []),
  ];
  const level = ({ measure }: Shift, value: number): Cell => (measure === "rating" ? value : { share: value });
  const overview: Cell[][] = [
    ["Subject", subject.name],
    ["Period", period ? `${period.from} to ${period.to}` : "All time"],
    ...(["reviews", "rating"] as const).flatMap((figure) => [
      [`Our ${figure}`, totals[figure]],
      [`Rivals' ${figure}`, totals.rivals[figure]],
      [`The market's ${figure}`, totals.market?.[figure]],
      [`Our ${figure} in the period before`, totals.previous?.[figure]],
    ]),
    ...brief.summary.map((line) => ["Summary", line]),
    ...brief.actions.map(({ title, why }) => ["To do", `${title}. ${why}`]),
    ...opinions.notes.map((note) => ["Note", note]),
  ];
  const tables = [
    sheet("Topics", opinions.topics, [
      ["Topic", ({ feature }) => feature],
      ["Mentions", ({ mentions }) => mentions],
      ["Positive", ({ positive }) => positive],
      ["Negative", ({ negative }) => negative],
      ["Positive share", ({ positive, mentions }) => share(positive, mentions)],
      ["Cost in stars", ({ cost }) => cost],
      ...(["rivals", "market", "previous"] as const).flatMap((other): Column<(typeof opinions.topics)[number]>[] => [
        [`Mentions, ${other}`, (topic) => topic[other]?.mentions],
        [`Negative, ${other}`, (topic) => topic[other]?.negative],
        [`Positive share, ${other}`, (topic) => share(topic[other]?.positive, topic[other]?.mentions)],
        [`Against ${other}`, (topic) => topic[other]?.verdict],
      ]),
      ["Phrases of praise", ({ praise }) => phrases(praise.phrases)],
      ["Phrases of complaint", ({ complaints }) => phrases(complaints.phrases)],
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
      ["What", ({ feature }) => feature],
      ["Measure", ({ measure }) => measure],
      ["Since", ({ since }) => since],
      ["From", (shift) => level(shift, shift.from)],
      ["To", (shift) => level(shift, shift.to)],
      ["Count before", ({ before }) => before.count],
      ["Count after", ({ after }) => after.count],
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
      ["Date", ({ date }) => date],
      ["Item", ({ item }) => item.name],
      ["Topic", ({ feature }) => feature],
      ["Polarity", ({ polarity }) => polarity],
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
