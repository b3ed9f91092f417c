import { counted, listed, spoken } from "../../../core/wording.ts";
import { rowOf } from "../../engine/market.ts";
import { countsIn, spanOf } from "../counts.ts";
import { countRows, figuresOf } from "../figures.ts";
import { ENOUGH_REVIEWS, type OpinionsQuestion, opinions } from "../opinions.ts";
import { parsePeriod, periodOf, spanEnds } from "../periods.ts";
import type { Opinions, Shift, Trend, Verdict } from "../schemas.ts";
import { type PeriodQuestion, spanAsked } from "../sentences.ts";
import { mostReviewed, type Source, subjectOf } from "../subject.ts";
import { trend } from "../trend.ts";
import { ratingText, shiftText } from "../wording.ts";
import { chooseActions } from "./actions.ts";
import type { Brief } from "./schema.ts";

export type BriefQuestion = OpinionsQuestion;

/** The period is the first of these, in months up to the market's last, that has enough reviews. Otherwise it is all time. */
const USUAL_LENGTHS = [12, 24];
/** A shift before this many months back is no longer news. */
const RECENT_MONTHS = 24;
const ONE_TURN_MONTHS = 3;
const MOST_MEMBERS = 12;
const MOST_TOPICS_NAMED = 3;

async function usualPeriod({ history }: Source, rows: number[]): Promise<PeriodQuestion> {
  const dated = history.whole && spanOf(history.whole);
  if (!dated) return {};
  const timeline = await history.timeline(rows);
  const spans = USUAL_LENGTHS.map((length) => ({ first: dated.last - length + 1, last: dated.last }));
  const span = spans.find((one) => one.first > dated.first && countsIn(timeline, one, 0).reviews >= ENOUGH_REVIEWS);
  return span ? spanEnds(span) : {};
}

function starsSummary({ subject, totals, scale, rivals, period }: Opinions): string {
  if (totals.rating === undefined)
    return `${subject.name} has ${counted(totals.reviews, "review")}${period ? " in this period" : ""}.`;
  const start = `${subject.name} is rated ${ratingText(totals, scale)} in ${counted(totals.rated, "review")}`;
  if (totals.rivals.rating === undefined) return `${start}.`;
  const theirs = `${rivals.length === 1 ? rivals[0].name : "its rivals"} at ${ratingText(totals.rivals, scale)}`;
  return {
    better: `${start}, ahead of ${theirs}.`,
    worse: `${start}, behind ${theirs}.`,
    level: `${start}, beside ${theirs}: no clear gap.`,
    thin: `${start}, beside ${theirs}: too few to compare.`,
  }[totals.rivals.verdict];
}

function topicsSummary({ topics }: Opinions): string | undefined {
  const named = (verdict: Verdict) => {
    const names = topics.filter(({ rivals }) => rivals.verdict === verdict).map(({ feature }) => spoken(feature));
    const more = names.length - MOST_TOPICS_NAMED;
    return listed(more > 1 ? [...names.slice(0, MOST_TOPICS_NAMED), `${more} more topics`] : names);
  };
  const [wins, losses] = [named("better"), named("worse")];
  if (wins && losses) return `We win on ${wins}, and lose on ${losses}.`;
  if (wins) return `We win on ${wins}, and clearly lose on nothing.`;
  if (losses) return `We lose on ${losses}, and clearly win on nothing.`;
  return named("level") ? "No topic clearly sets us apart from rivals." : undefined;
}

/** Of the shifts at the latest turn of events, that of the stars, or else the one that rests on most. */
function movesSummary({ shifts, complaintShifts, scale }: Trend): string | undefined {
  const all = [...shifts, ...complaintShifts];
  const monthOf = ({ since }: Shift) => parsePeriod(since).first;
  const latest = all.filter((shift) => monthOf(shift) >= Math.max(...all.map(monthOf)) - ONE_TURN_MONTHS);
  const leading =
    latest.find(({ measure }) => measure === "rating") ?? latest.sort((a, b) => b.after.count - a.after.count).at(0);
  return leading && `${shiftText(leading, scale)}.`;
}

/** All of a brief that the market knows. */
export async function composeBrief(
  source: Source,
  asked: BriefQuestion,
  given: Pick<Brief, "market" | "version" | "date" | "news">,
): Promise<Brief> {
  const { market, history } = source;
  const { rows } = subjectOf(market, asked);
  const question = asked.from || asked.to ? asked : { ...asked, ...(await usualPeriod(source, rows)) };
  const span = spanAsked(history, question);
  const [said, overTime] = await Promise.all([
    opinions(source, question),
    trend(source, { ...question, with: ["rival-shifts"] }),
  ]);

  const last = Math.min(span.last, (history.whole && spanOf(history.whole)?.last) ?? 0);
  const first = said.period ? Math.min(span.first, last - RECENT_MONTHS + 1) : last - RECENT_MONTHS + 1;
  const isRecent = ({ since }: Shift) => since >= periodOf(first) && since <= periodOf(last);
  const recent: Trend = {
    ...overTime,
    shifts: overTime.shifts.filter(isRecent),
    complaintShifts: overTime.complaintShifts.filter(isRecent),
    rivalShifts: overTime.rivalShifts?.filter(isRecent),
  };

  const figures = async (row: number) => figuresOf(history, await countRows(history, [row], span));
  const member = async (row: number) => ({
    id: market.items.id(row),
    name: market.items.name(row),
    ...(await figures(row)),
  });
  const fixed = history.topics.filter((topic) => market.definition.features[topic].fixed);
  return {
    ...given,
    summary: [starsSummary(said), topicsSummary(said), movesSummary(recent)].filter((line) => line !== undefined),
    actions: market.definition.reviews ? chooseActions({ opinions: said, trend: recent, news: given.news, fixed }) : [],
    rivals: await Promise.all(
      said.rivals.map(async (rival) => ({ ...rival, ...(await figures(rowOf(market, rival.id))) })),
    ),
    members: rows.length > 1 ? await Promise.all(mostReviewed(market, rows, MOST_MEMBERS).map(member)) : [],
    opinions: said,
    trend: recent,
  };
}
