import { percent } from "../../core/wording.ts";
import { DOMAINS, type Domain, type FeatureDefinition } from "../market-file/definition.ts";
import { createMiner, discoverFeatures, guessDomain, resolveSpec, vocabularyOf } from "../reviews/index.ts";
import { knownAs } from "./column-features.ts";
import { MAX_DISCOVERED_FEATURES } from "./limits.ts";
import type { Profile } from "./profile.ts";

export interface DraftedFeature {
  name: string;
  definition: FeatureDefinition;
  reason: string;
}

const LEAST_KNOWN_COLUMNS = 4;
const LEAST_MENTIONED = 0.01;

/** Reviews tell the domain. Without any, headings can. */
export function chooseDomain(
  texts: readonly string[],
  columns: readonly Profile[],
): { domain: Domain; reason: string } | undefined {
  if (texts.length > 0) {
    const guess = guessDomain(texts);
    return (
      guess && {
        domain: guess.domain,
        reason: `${percent(guess.share)} of the sampled reviews speak as reviews of ${guess.domain} do.`,
      }
    );
  }
  const [{ domain, known }] = DOMAINS.map((domain) => ({
    domain,
    known: columns.filter((column) => (knownAs(column, domain)?.type ?? "opinion") !== "opinion").length,
  })).sort((a, b) => b.known - a.known);
  return known >= LEAST_KNOWN_COLUMNS ? { domain, reason: `Its vocabulary knows ${known} of the columns.` } : undefined;
}

/** The share of the reviews that mention each feature, as the build will read them. */
function mentionShares(
  features: readonly DraftedFeature[],
  domain: Domain | undefined,
  texts: readonly string[],
): Map<string, number> {
  const spec = resolveSpec({
    domain,
    features: Object.fromEntries(features.map(({ name, definition }) => [name, definition])),
  });
  const miner = createMiner(spec);
  const shares = new Map<string, number>();
  for (const text of texts) {
    for (const feature of new Set(miner.mine({ text }).needs.map((need) => miner.needs[need].feature))) {
      shares.set(feature, (shares.get(feature) ?? 0) + 1 / texts.length);
    }
  }
  return shares;
}

/** Adds to the columns' features what reviewers judge: the domain's opinions or, without a domain, discovered ones. */
export function withOpinions(
  columns: readonly DraftedFeature[],
  domain: Domain | undefined,
  texts: readonly string[],
): DraftedFeature[] {
  const spec = resolveSpec({
    domain,
    features: Object.fromEntries(columns.map(({ name, definition }) => [name, definition])),
  });
  const claimed = new Set(spec.features.flatMap(({ name, own, words }) => [name, ...own, ...words]));
  const measured = new Set(
    spec.features.filter((_, at) => columns[at].definition.type === "numeric").flatMap(({ words }) => words),
  );

  const standard = vocabularyOf(domain).features.filter(
    ({ name, type, words }) =>
      type === "opinion" &&
      !columns.some((column) => column.name === name) &&
      !(words.length > 0 && words.every((word) => measured.has(word))),
  );
  const opinions: DraftedFeature[] = standard.map(({ name }) => ({
    name,
    definition: { type: "opinion" },
    reason: "",
  }));
  if (!domain) {
    for (const word of standard.flatMap(({ name, words }) => [name, ...words])) claimed.add(word);
    const found = discoverFeatures(texts, 3 * MAX_DISCOVERED_FEATURES).filter(
      ({ name, words }) => ![name, ...words].some((word) => claimed.has(word)),
    );
    for (const { name, words } of found.slice(0, MAX_DISCOVERED_FEATURES)) {
      opinions.push({ name, definition: { type: "opinion", words }, reason: "Found in the reviews." });
    }
  }

  const shares = mentionShares([...columns, ...opinions], domain, texts);
  const share = ({ name }: DraftedFeature) => shares.get(name) ?? 0;
  const unheard = ({ definition }: DraftedFeature) => !definition.always && definition.type !== "categorical";
  return [
    ...columns.map((feature) =>
      share(feature) === 0 && unheard(feature)
        ? { ...feature, reason: `${feature.reason} No sampled review mentions it: add the \`words\` that they use.` }
        : feature,
    ),
    ...opinions
      .filter((feature) => share(feature) >= LEAST_MENTIONED)
      .sort((a, b) => share(b) - share(a))
      .map((feature) => ({
        ...feature,
        reason: `${feature.reason} ${percent(share(feature))} of the sampled reviews mention it.`.trim(),
      })),
  ];
}
