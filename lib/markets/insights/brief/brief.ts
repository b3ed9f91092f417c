import { counted, listed } from "../../../core/wording.ts";
import { rowOf } from "../../engine/market.ts";
import { type Comparison, type ComparisonQuestion, compare, wholeSpan } from "../comparison.ts";
import { countRows, figuresOf } from "../figures.ts";
import { opinionsOf } from "../opinions.ts";
import { ALL_TIME, finestPeriod, isIn, parsePeriod } from "../periods.ts";
import type { Opinions, Shift, Topic, Trend, Verdict } from "../schemas.ts";
import { mostReviewed, type Source } from "../subject.ts";
import { trendOf } from "../trend.ts";
import { ratingText, shiftText } from "../wording.ts";
import { chooseActions } from "./actions.ts";
import { ACTIONS, type Findings, fallOf, judgedTopics, losses } from "./findings.ts";
import type { Brief, WatchNews } from "./schema.ts";

/** In a brief of all time, a shift before this many months back is no longer news. */
const RECENT_MONTHS = 24;
const ONE_TURN_MONTHS = 3;
const MOST_MEMBERS = 12;

function starsSummary({ subject, totals, scale, rivals, period, only }: Opinions): string {
  if (totals.rating === undefined)
    return `${subject.name} has ${counted(totals.reviews, only.length > 0 ? "such review" : "review")}${period ? " in this period" : ""}.`;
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

function topicsSummary(findings: Findings): string | undefined {
  const { opinions, fixed } = findings;
  const named = (topics: Topic[]) => {
    const isSlipping = (topic: Topic) => topic.rivals.verdict === "better" && fallOf(findings, topic);
    const names = topics
      .slice(0, ACTIONS)
      .map((topic) => opinions.labels[topic.feature] + (isSlipping(topic) ? " (though it has fallen)" : ""));
    return listed(topics.length > ACTIONS ? [...names, counted(topics.length - ACTIONS, "more topic")] : names);
  };
  const judged = (verdict: Verdict) => judgedTopics(opinions).filter(({ rivals }) => rivals.verdict === verdict);
  const [won, lost] = [named(judged("better")), named(losses(findings))];
  const beyond = named(judged("worse").filter(({ feature }) => fixed.includes(feature)));
  const unchangeable = beyond && `We trail on ${beyond}, which we cannot change.`;
  if (!won && !lost)
    return unchangeable || (judged("level").length > 0 ? "No topic clearly sets us apart from rivals." : undefined);
  const winning = `We win on ${won}, and ${lost ? `lose on ${lost}` : `clearly lose on nothing${beyond && " that we can change"}`}.`;
  return `${won ? winning : `We lose on ${lost}, and clearly win on nothing.`} ${unchangeable}`.trim();
}

/** Of the shifts at the latest turn of events, that of the stars, or else the one that rests on most. */
function movesSummary(trend: Trend): string | undefined {
  const all = [...trend.shifts, ...trend.complaintShifts];
  const monthOf = ({ since }: Shift) => parsePeriod(since).first;
  const latest = all.filter((shift) => monthOf(shift) >= Math.max(...all.map(monthOf)) - ONE_TURN_MONTHS);
  const leading =
    latest.find(({ measure }) => measure === "rating") ?? latest.sort((a, b) => b.after.count - a.after.count).at(0);
  return leading && `${shiftText(leading, trend)}.`;
}

async function recentTrend(comparison: Comparison): Promise<Trend> {
  const trend = await trendOf(comparison, { with: ["rival-shifts"] });
  const last = comparison.history.dates?.last ?? 0;
  const isRecent = ({ since }: Shift) => trend.period || parsePeriod(since).last > last - RECENT_MONTHS;
  return {
    ...trend,
    shifts: trend.shifts.filter(isRecent),
    complaintShifts: trend.complaintShifts.filter(isRecent),
    rivalShifts: trend.rivalShifts?.filter(isRecent),
  };
}

/** Old complaints may have been put right, so advice says what is left of them. */
async function lastYearOf({ history, subject, span }: Comparison, { dates }: Opinions): Promise<Findings["lately"]> {
  if (!dates || !history.dates) return undefined;
  const last = Math.min(span.last, history.dates.last);
  if (Math.max(span.first, parsePeriod(dates.from).first) > last - RECENT_MONTHS) return undefined;
  const year = wholeSpan(history, { first: last - 11, last });
  const figures = figuresOf(history, await countRows(history, subject.rows, year));
  return figures.read > 0 ? { ...figures, since: finestPeriod(year.first, history.roughYears) } : undefined;
}

/** A brief of a period that has an end holds no later news. */
function newsWithin(news: WatchNews | undefined, { span }: Comparison): WatchNews | undefined {
  const isWithin = ({ date }: { date: string }) =>
    isIn(parsePeriod(date.slice(0, 7)).first, { ...ALL_TIME, last: span.last });
  if (!news || !isWithin({ date: news.since })) return undefined;
  return { ...news, prices: news.prices.filter(isWithin), sites: news.sites.filter(isWithin) };
}

/** All of a brief that the market knows, and the comparison that it was made from. */
export async function composeBrief(
  source: Source,
  question: ComparisonQuestion,
  given: Pick<Brief, "market" | "version" | "date" | "news">,
): Promise<{ brief: Brief; comparison: Comparison }> {
  const comparison = compare(source, question);
  const { market, history, span } = comparison;
  const { rows } = comparison.subject;
  const [opinions, trend] = await Promise.all([opinionsOf(comparison), recentTrend(comparison)]);
  const findings: Findings = {
    opinions,
    trend,
    lately: await lastYearOf(comparison, opinions),
    allReviews: (await countRows(source.history, rows, ALL_TIME)).reviews,
    news: question.to ? newsWithin(given.news, comparison) : given.news,
    fixed: Object.keys(opinions.labels).filter((name) => market.definition.features[name]?.fixed),
  };
  const figures = async (row: number) => figuresOf(history, await countRows(history, [row], span));
  const member = async (row: number) => ({
    id: market.items.id(row),
    name: market.items.name(row),
    ...(await figures(row)),
  });
  const brief = {
    ...given,
    news: findings.news,
    summary: [starsSummary(opinions), topicsSummary(findings), movesSummary(trend)].filter(
      (line) => line !== undefined,
    ),
    actions: market.definition.reviews ? chooseActions(findings) : [],
    rivals: await Promise.all(
      opinions.rivals.map(async (rival) => ({ ...rival, ...(await figures(rowOf(market, rival.id))) })),
    ),
    members: rows.length > 1 ? await Promise.all(mostReviewed(market, rows, MOST_MEMBERS).map(member)) : [],
    opinions,
    trend,
  };
  return { brief, comparison };
}
