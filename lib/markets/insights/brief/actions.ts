import { counted, percent, whole } from "../../../core/wording.ts";
import { ENOUGH_REVIEWS } from "../opinions.ts";
import { periodText } from "../periods.ts";
import type { Opinions, Sentence, Shift, Theme, Topic } from "../schemas.ts";
import { isGrowing, themeShareText, themesOn, themeTrendText } from "../themes/wording.ts";
import { FEWEST } from "../verdicts.ts";
import {
  concentrationText,
  costText,
  driverText,
  phrasesText,
  shareText,
  shiftText,
  themeName,
  whenText,
} from "../wording.ts";
import {
  ACTIONS,
  byGravity,
  type Findings,
  fallOf,
  faultText,
  judgedTopics,
  losses,
  ownFalls,
  standingFalls,
  verdictText,
} from "./findings.ts";
import type { Action } from "./schema.ts";

type Candidate = Omit<Action, "quote"> & { quotes?: Sentence[]; isUrgent?: boolean };

const PHRASES = 3;

/** Fewer complaints than this are anecdotes. */
const isPattern = ({ negative }: Pick<Topic, "negative">, { opinions }: Findings): boolean =>
  negative >= Math.min(10, Math.max(3, opinions.totals.read / 100));

/** Lately there is no complaint, where the old rate would have given several. */
const hasStopped = ({ feature, negative }: Topic, { opinions, lately }: Findings): boolean =>
  lately?.features[feature]?.negative === 0 && (lately.read * negative) / opinions.totals.read >= 3;

const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? [`${part}.`] : [])).join(" ");

/** The sentences of one side of a topic, and where to find them all. */
function backing(topic: Topic, polarity: "positive" | "negative", { opinions }: Findings) {
  const { feature, praise, complaints } = topic;
  const evidence = topic[polarity] > 0 ? { feature, polarity, ...opinions.period } : undefined;
  return { feature, quotes: (polarity === "positive" ? praise : complaints).quotes, evidence };
}

/** Of these themes of complaint, the one to act on: what drove the fall, else what grows, else what sets us furthest behind. */
function causeAmong(themes: Theme[], fall?: Shift): Theme | undefined {
  const excess = ({ share, rivalsShare = 0 }: Theme) => share - rivalsShare / 2;
  const [cause] = themes
    .filter(({ polarity, reviews }) => polarity === "negative" && reviews >= FEWEST)
    .filter(({ trend }) => trend?.direction !== "falling")
    .sort((a, b) => Number(isGrowing(b)) - Number(isGrowing(a)) || excess(b) - excess(a));
  return themes.find(({ id, polarity }) => id === fall?.theme?.id && polarity === "negative") ?? cause;
}

const costsText = (cost: number | undefined, { scale }: Opinions): string | undefined =>
  scale && cost !== undefined && cost >= 0.001 * scale.high
    ? `about ${costText(cost, scale)} off the rating`
    : undefined;

const growthText = ({ trend }: Theme): string | undefined => trend && `It is ${themeTrendText(trend)}`;

/** A cause that no topic's advice covers: one that grows, sets us behind, or is simply common and under no topic. */
function causes(findings: Findings): Candidate[] {
  const { opinions, fixed } = findings;
  const alarming = opinions.topics
    .flatMap(({ feature, themes }) => (fixed.includes(feature) ? [] : themes))
    .filter((theme) => isGrowing(theme) || theme.verdict === "worse");
  const common = opinions.otherThemes.filter(
    ({ reviews, verdict }) => verdict !== "better" && isPattern({ negative: reviews }, findings),
  );
  const cause = causeAmong([...alarming, ...common]);
  if (!cause) return [];
  const costs = costsText(cause.cost, opinions);
  return [
    {
      title: `Put right ${themeName(cause)}`,
      why: sentences(`It comes up in ${themeShareText(cause)}`, growthText(cause), costs && `It takes ${costs}`),
      feature: cause.feature,
      theme: cause.id,
      quotes: cause.examples,
      evidence: { theme: cause.id, polarity: "negative", ...opinions.period },
      isUrgent: isGrowing(cause) || cause.verdict === "worse",
    },
  ];
}

function fix(topic: Topic, findings: Findings): Candidate {
  const { opinions, lately } = findings;
  const { totals, labels } = opinions;
  const { feature, negative, cost, complaints, rivals, concentration } = topic;
  const fall = fallOf(findings, topic);
  const isLoss = rivals.verdict === "worse";
  const what = labels[feature];
  const closing = hasStopped(topic, findings) ? `Keep up the recovery on ${what}` : `Close the gap on ${what}`;
  const plainTitle = isLoss ? closing : `Cut the complaints about ${what}`;
  const theirs = `, and for rivals ${shareText(rivals.negative, totals.rivals.read)}, which is no clear gap`;
  const recent = lately?.features[feature]?.negative;
  const cause = causeAmong(topic.themes, fall);
  const title = fall ? `Find out what happened to ${what} ${whenText(fall.since)}` : plainTitle;
  const [costs, backed] = [costsText(cost, opinions), backing(topic, "negative", findings)];
  return {
    title: cause ? `${title}, starting with ${themeName(cause)}` : title,
    why: sentences(
      fall && shiftText(fall, opinions),
      isLoss && verdictText(topic, opinions),
      negative > 0 &&
        !(isLoss && rivals.measure === "complaints") &&
        faultText(topic, opinions) + (rivals.verdict === "level" ? theirs : ""),
      lately &&
        negative > 0 &&
        `Since ${periodText(lately.since)} it is ${recent ? whole(recent) : "none"} of ${whole(lately.read)}`,
      rivals.verdict === "better" && "Over the whole period we are still ahead of rivals",
      costs && `The complaints take ${costs}`,
      cause && `${themeName(cause)} comes up in ${themeShareText(cause)}`,
      cause && growthText(cause),
      concentration && concentrationText(concentration),
      !cause && complaints.phrases.length > 0 && `They say ${phrasesText(complaints.phrases.slice(0, PHRASES))}`,
    ),
    ...backed,
    theme: cause?.id,
    quotes: [...(cause?.examples ?? []), ...backed.quotes],
  };
}

/** What has worsened, or is often faulted, though we do not lose on it. What we win on, or has risen, is no trouble unless it has fallen. */
function troubles(findings: Findings): Candidate[] {
  const isFaulted = (topic: Topic) =>
    topic.rivals.verdict !== "better" &&
    isPattern(topic, findings) &&
    !hasStopped(topic, findings) &&
    !findings.trend.shifts.some(({ feature, better }) => better && feature === topic.feature) &&
    topic.complaints.quotes.length > 0;
  const topics = byGravity(findings).filter(({ rivals }) => rivals.verdict !== "worse");
  const fallen = topics.filter((topic) => fallOf(findings, topic));
  return [...fallen, ...topics.filter(isFaulted)].map((topic) => fix(topic, findings));
}

/** A fall in the stars with no fall in an opinion to explain it. */
function unexplainedFall(findings: Findings): Candidate[] {
  const falls = ownFalls(findings);
  if (falls.length === 0 || falls.some(({ measure }) => measure !== "rating")) return [];
  const [fall] = falls;
  return [
    {
      title: `Find out why the stars fell ${whenText(fall.since)}`,
      why: sentences(
        shiftText(fall, findings.trend),
        fall.theme
          ? driverText(fall.theme)
          : fall.words.length > 0 && `Complaints turned to ${phrasesText(fall.words)}`,
      ),
      theme: fall.theme?.id,
      quotes: themesOn("negative", findings.opinions).find(({ id }) => id === fall.theme?.id)?.examples,
      evidence: { theme: fall.theme?.id, polarity: "negative", from: fall.after.from, to: fall.after.to },
    },
  ];
}

/** Where a rival has slipped to below us. */
function openings(findings: Findings): Candidate[] {
  const { opinions, trend } = findings;
  return standingFalls(trend.rivalShifts ?? []).flatMap((fall): Candidate[] => {
    const { feature, measure, item, after } = fall;
    const topic = opinions.topics.find((one) => one.feature === feature);
    const isOurs = topic && ["better", "level"].includes(topic.rivals.verdict) && !fallOf(findings, topic);
    if (measure !== "positive" || !isOurs || (topic.share ?? 0) < (fall.from + fall.to) / 2) return [];
    return [
      {
        title: `Win customers from ${item.name} on ${opinions.labels[feature]}`,
        why: sentences(
          `Theirs fell from ${percent(fall.from)} to ${percent(fall.to)} positive ${whenText(fall.since)}`,
          `Ours is ${shareText(topic.positive, topic.mentions)} positive, from ${counted(topic.mentions, "mention")}`,
        ),
        ...backing(topic, "positive", findings),
        evidence: { item: item.id, feature, polarity: "negative", from: after.from, to: after.to },
      },
    ];
  });
}

/** A lead is worth advertising only if customers mostly praise it, and it has not fallen since. */
function boasts(findings: Findings): Candidate[] {
  const { opinions } = findings;
  return judgedTopics(opinions)
    .filter(({ rivals, share = 1 }) => rivals.verdict === "better" && rivals.measure !== "complaints" && share >= 0.6)
    .filter((topic) => !fallOf(findings, topic))
    .sort((a, b) => (b.rivals.gap ?? 0) * b.positive - (a.rivals.gap ?? 0) * a.positive)
    .map((topic) => ({
      title: `Advertise our lead on ${opinions.labels[topic.feature]}`,
      why: sentences(
        verdictText(topic, opinions),
        topic.praise.phrases.length > 0 && `Customers say ${phrasesText(topic.praise.phrases.slice(0, PHRASES))}`,
      ),
      ...backing(topic, "positive", findings),
    }));
}

/** What is praised most, where nothing sets us apart. */
function strengths(findings: Findings): Candidate[] {
  const { opinions } = findings;
  return opinions.topics
    .filter(
      ({ rivals, share = 0, positive }) => rivals.verdict === "level" && share >= 0.8 && positive >= ENOUGH_REVIEWS / 3,
    )
    .slice(0, 1)
    .map((topic) => ({
      title: `Keep up the standard on ${opinions.labels[topic.feature]}`,
      why: sentences(`It is praised often, though with no clear lead: ${verdictText(topic, opinions)}`),
      ...backing(topic, "positive", findings),
    }));
}

function priceCheck({ news }: Findings): Candidate[] {
  if (!news?.prices.length) return [];
  return [
    {
      title: "Check our prices against theirs",
      why: sentences(`Rivals have moved theirs. The latest: ${news.prices[0].text}`),
    },
  ];
}

function moreReviews({ allReviews }: Findings): Candidate[] {
  if (allReviews >= ENOUGH_REVIEWS) return [];
  return [
    {
      title: "Ask customers for reviews",
      why: `With ${counted(allReviews, "review")}, only a very large gap or change can be told from chance.`,
    },
  ];
}

/**
 * Every loss that the headline names, and other troubles up to two in all. Then a chance, if there is one. No two are
 * about the same feature, and only a loss is kept if it has no sentence of its own to quote.
 */
export function chooseActions(findings: Findings): Action[] {
  const lost = losses(findings).map((topic) => fix(topic, findings));
  const chosen: Action[] = [];
  const take = (candidates: Candidate[], upTo = ACTIONS) => {
    for (const candidate of candidates) {
      const { quotes = [], isUrgent, ...action } = candidate;
      const quote = quotes.find(({ text }) => !chosen.some((other) => other.quote?.text === text));
      const isRepeat = chosen.some(
        ({ feature, theme, title }) =>
          title === action.title || (theme && theme === action.theme) || (feature && feature === action.feature),
      );
      if (chosen.length >= upTo || isRepeat || (quotes.length > 0 && !quote && !lost.includes(candidate))) continue;
      chosen.push({ ...action, quote });
    }
  };
  const [loose, troubled] = [causes(findings), troubles(findings)];
  // A topic's own advice names the same cause, and says more.
  const urgent = loose.flatMap((one) =>
    one.isUrgent ? (troubled.find(({ theme }) => theme === one.theme) ?? one) : [],
  );
  const faults = [...unexplainedFall(findings), ...urgent, ...troubled, ...loose];
  take(lost);
  take(faults, ACTIONS - 1);
  take([...openings(findings).slice(0, 1), ...priceCheck(findings), ...boasts(findings), ...moreReviews(findings)]);
  take([...faults, ...strengths(findings)]);
  const { only } = findings.opinions;
  return chosen.map(({ evidence, ...action }) => ({
    ...action,
    evidence: evidence && { ...evidence, ...(only.length > 0 && { only }) },
  }));
}
