import type { Domain } from "../market-file/definition.ts";
import { singular } from "./forms.ts";
import { type Candidate, type Hearing, hear } from "./hearing.ts";
import { judgedThings } from "./judged-things.ts";
import { type VocabularyFeature, vocabularyOf } from "./vocabularies.ts";

export interface Topic {
  /** Fit to be a feature's name in a market file. */
  name: string;
  /** For a topic that no vocabulary has. */
  words?: string[];
  /** The share of the readable reviews that mention it. */
  share: number;
  /** What reviewers call it, the commonest first. */
  heardAs: string[];
}

export interface TopicOptions {
  domain?: Domain;
  /** The names and words of the market's other features, which a topic must not repeat. */
  taken?: ReadonlySet<string>;
  /** A word in many of the items' names is what they are, or their brand. */
  itemNames?: readonly string[];
}

/**
 * What a topic needs, by where it comes from: a share of the reviews that mention anything, how many surely judge it,
 * and their share of its mentions. The less is known of it beforehand, the more it must show.
 */
const NEEDED = {
  narrowDomain: { share: 0.01, judges: 0, judged: 0 },
  broadDomain: { share: 0.015, judges: 1, judged: 0.2 },
  thesaurus: { share: 0.03, judges: 2, judged: 0.4 },
  reviews: { share: 0.04, judges: 2, judged: 0.4 },
};
/** However small the sample, a topic from outside the domain needs about this many judges for each hundred reviews. */
const JUDGES_IN_A_HUNDRED = 6;
/** A topic is another's twin if they were heard at the same words more often than this. */
const MOST_SHARED = 0.4;
const MOST_TOPICS = 20;
/** A broad domain that gives fewer topics than this fits its reviews loosely. */
const FEW_TOPICS = 10;
const SHARE_BY_NAME = 0.05;
const LEAST_IN_OWN_WORDS = 0.15;
const MOST_NEW_THINGS = 40;
const SHARE_OF_NAMES = 0.3;
const NAMES_SHOWN = 4;
const READ_LENGTH = 3000;

interface Proposal extends Candidate {
  source: keyof typeof NEEDED;
  alsoCalled: string[];
  /** Its name and aliases, where it counts only if reviewers use them. */
  onlyAs?: string[];
  borrowed?: string[];
}

/** Returns a test of whether a phrase names the items: it is one's whole name, or has a word that many names share. */
function itemNamer(names: readonly string[]): (phrase: string) => boolean {
  const wordsOf = (text: string) => (text.toLowerCase().match(/\p{L}+/gu) ?? []).map(singular);
  const whole = new Set(names.map((name) => name.toLowerCase()));
  const counts = new Map<string, number>();
  for (const name of whole) for (const word of new Set(wordsOf(name))) counts.set(word, (counts.get(word) ?? 0) + 1);
  return (phrase) =>
    whole.has(phrase) || wordsOf(phrase).some((word) => (counts.get(word) ?? 0) > whole.size * SHARE_OF_NAMES);
}

function propose(texts: readonly string[], domain: Domain | undefined): Proposal[] {
  const opinionsOf = (from?: Domain) => vocabularyOf(from).features.filter(({ type }) => type === "opinion");
  const from =
    (source: Proposal["source"]) =>
    ({ name, alsoCalled, borrowed }: VocabularyFeature): Proposal => ({ name, alsoCalled, borrowed, source });
  if (!vocabularyOf(domain).broad) return opinionsOf(domain).map(from("narrowDomain"));

  const things = judgedThings(texts).slice(0, MOST_NEW_THINGS);
  const judged = new Set(things.map(singular));
  // In a known domain, the thesaurus adds only what reviewers judge by name. Its other words would often be misheard.
  const thesaurus = opinionsOf().filter(({ words }) => !domain || words.some((word) => judged.has(singular(word))));
  const all = [
    ...(domain ? opinionsOf(domain).map(from("broadDomain")) : []),
    ...thesaurus.map(from("thesaurus")),
    ...things.map(
      (thing): Proposal => ({ name: thing.replace(" ", "_"), alsoCalled: [], words: [thing], source: "reviews" }),
    ),
  ];
  return all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
}

/** "Poor salary" has no article to show that it is a thing, so the rest of the thesaurus is heard by its names. */
function proposeByName(proposed: readonly Proposal[]): Proposal[] {
  const rest = vocabularyOf().features.filter(
    ({ name, type }) => type === "opinion" && !proposed.some((other) => other.name === name),
  );
  return rest.map(({ name, aliases, alsoCalled, borrowed }) => {
    const onlyAs = [name, ...aliases].map((one) => singular(one.replaceAll("_", " ")));
    return { name, alsoCalled, borrowed, source: "thesaurus", onlyAs };
  });
}

function qualifies(
  { source, onlyAs, borrowed = [] }: Proposal,
  { reviews, judged, phrases }: Hearing,
  mentioning: number,
): boolean {
  const needed = NEEDED[source];
  const heard = (test: (phrase: string) => boolean) =>
    [...phrases].reduce((sum, [phrase, count]) => sum + (test(phrase) ? count : 0), 0);
  if (onlyAs && heard((phrase) => onlyAs.includes(singular(phrase))) < mentioning * SHARE_BY_NAME) return false;
  const isOwn = (phrase: string) => !phrase.split(" ").some((word) => borrowed.includes(singular(word)));
  if (source === "thesaurus" && heard(isOwn) < reviews * LEAST_IN_OWN_WORDS) return false;
  const forSize =
    source === "thesaurus" || source === "reviews" ? (Math.min(100, mentioning) * JUDGES_IN_A_HUNDRED) / 100 : 0;
  return (
    reviews >= Math.max(1, mentioning * needed.share) &&
    judged >= Math.max(needed.judges, forSize, reviews * needed.judged)
  );
}

/**
 * What a sample of reviews judges, the most mentioned first: the domain's topics that they raise and, unless the
 * domain is a narrow one, those of the thesaurus, and things that no vocabulary has.
 */
export function findTopics(sample: readonly string[], options: TopicOptions = {}): Topic[] {
  const { domain } = options;
  const texts = sample.map((text) => text.slice(0, READ_LENGTH));
  const proposals = propose(texts, domain);
  const topics = choose(proposals, texts, options);
  const isLoose = domain && vocabularyOf(domain).broad && topics.length < FEW_TOPICS;
  return isLoose ? choose([...proposals, ...proposeByName(proposals)], texts, options) : topics;
}

function choose(proposals: Proposal[], texts: string[], { domain, taken, itemNames = [] }: TopicOptions): Topic[] {
  const { hearings, read, mentioning } = hear(proposals, domain, texts);
  const namesItems = itemNamer(itemNames);
  const rank = (proposal: Proposal) => Object.keys(NEEDED).indexOf(proposal.source);
  const qualified = proposals
    .map((proposal, at) => ({ proposal, hearing: hearings[at] }))
    .filter(({ proposal, hearing }) => qualifies(proposal, hearing, mentioning))
    .sort((a, b) => rank(a.proposal) - rank(b.proposal) || b.hearing.judged - a.hearing.judged);

  const covered = new Set<number>();
  const topics: Topic[] = [];
  for (const { proposal, hearing } of qualified) {
    const { source, words, alsoCalled } = proposal;
    const heardAs = [...hearing.phrases].sort((a, b) => b[1] - a[1]).map(([phrase]) => phrase);
    const shared = hearing.places.filter((place) => covered.has(place)).length;
    if (source !== "narrowDomain" && shared > hearing.places.length * MOST_SHARED) continue;
    if ((source === "thesaurus" || source === "reviews") && namesItems(heardAs[0])) continue;
    for (const place of hearing.places) covered.add(place);
    const name =
      heardAs.map(singular).find((one) => one === proposal.name || alsoCalled.includes(one)) ?? proposal.name;
    if (taken?.has(name) || taken?.has(proposal.name) || words?.some((word) => taken?.has(word))) continue;
    topics.push({ name, words, share: hearing.reviews / read, heardAs: heardAs.slice(0, NAMES_SHOWN) });
  }
  return topics.sort((a, b) => b.share - a.share).slice(0, MOST_TOPICS);
}
