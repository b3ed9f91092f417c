import { InputError } from "../../core/errors.ts";
import { percent } from "../../core/wording.ts";
import { marketDefinitionSchema, marketNameSchema } from "../market-file/definition.ts";
import { htmlToText, type TableSource } from "../tables/index.ts";
import { withClosest } from "./closest.ts";
import { judgeColumns, UNREADABLE, type Verdict } from "./column-features.ts";
import { marketNameFor } from "./headings.ts";
import { chooseDomain, type DraftedFeature, withOpinions } from "./opinions.ts";
import { knownNumbers, type Profile } from "./profile.ts";
import { renderYaml } from "./render.ts";
import { type Choice, findJoin, itemRoles, reviewRoles } from "./roles.ts";
import { type Sample, sampleTable } from "./sample.ts";
import type { Draft, DraftTable, Guess } from "./schema.ts";
import { draftScope, namesVariants, VARIANTS_REASON } from "./scope.ts";
import { exampleSegments, SEGMENTS_FILE, SEGMENTS_NOTE } from "./segments.ts";

export interface DraftInput {
  /** A source's name becomes its `file` in the definition. */
  items: TableSource;
  reviews?: TableSource;
  market?: string;
}

type Roles = Record<string, Choice | undefined>;

const chosen = (roles: Roles) =>
  Object.entries(roles).filter((entry): entry is [string, Choice] => entry[1] !== undefined);
const section = ({ table }: Sample, roles: Roles) => ({
  file: table.file,
  ...Object.fromEntries(chosen(roles).map(([role, { column }]) => [role, column.name])),
});
const guessesAt = (key: string, roles: Roles): Guess[] =>
  chosen(roles).map(([role, { reason }]) => ({ path: [key, role], reason }));

function describeTable(
  sample: Sample,
  roles: Roles,
  verdicts: readonly Verdict[] = [],
  inScope: readonly Profile[] = [],
): DraftTable {
  const columns = sample.columns.map((column) => {
    const role = chosen(roles).find(([, choice]) => choice.column === column)?.[1];
    const verdict = verdicts.find((candidate) => candidate.column === column);
    const scoped = inScope.includes(column) && !verdict?.included;
    const numbers = column.personal ? [] : knownNumbers(column);
    return {
      name: column.name,
      kind: column.kind,
      filled: column.filled,
      distinct: column.counts.length,
      examples: column.personal ? [] : column.counts.slice(0, 3).map(([value]) => value.slice(0, 60)),
      min: numbers.at(0),
      max: numbers.at(-1),
      unit: column.numbers?.unit?.symbol,
      used: role !== undefined || scoped || verdict?.included === true,
      reason:
        role?.reason ??
        (scoped ? "The scope or a factor uses it." : verdict?.reason) ??
        (column.personal ? "personal details" : "not needed"),
      feature: verdict?.feature,
    };
  });
  return { file: sample.table.file, rows: sample.rows, sampled: sample.sampled, columns };
}

async function readReviews(source: TableSource, items: Sample) {
  const sample = await sampleTable(source);
  const join = await findJoin(items, sample);
  const roles = reviewRoles(sample, join);
  const texts = roles.text.column.cells.map(htmlToText).filter(Boolean);
  return { sample, join, roles, texts };
}

/** Guesses a market file from a table of items and, if there is one, a table of their reviews. */
export async function draftMarket(input: DraftInput): Promise<Draft> {
  const market = input.market ?? marketNameFor(input.items.name);
  const misnamed = marketNameSchema.safeParse(market).error;
  if (misnamed) throw new InputError(`"${market.slice(0, 100)}" cannot name a market: ${misnamed.issues[0].message}`);

  const items = await sampleTable(input.items);
  const reviews = input.reviews && (await readReviews(input.reviews, items));
  const roles = itemRoles(items, reviews?.join);
  const guessed = chooseDomain(reviews?.texts ?? [], items.columns);
  const domain = guessed?.domain;

  const spare = items.columns.filter((column) => !chosen(roles).some(([, choice]) => choice.column === column));
  const judged = judgeColumns(spare, {
    domain,
    hasReviews: reviews !== undefined,

    names: roles.name?.column,
  });
  const fromColumns = judged.verdicts.flatMap(({ feature, included, reason }): DraftedFeature[] =>
    feature && included ? [{ ...feature, reason }] : [],
  );
  const features = reviews ? withOpinions(fromColumns, domain, reviews.texts) : fromColumns;
  if (features.length === 0) {
    const missing = reviews ? "the reviews judge nothing often enough" : "there are no reviews to find opinions in";
    const reason = `no column holds numbers, yes or no, or a few repeated values, and ${missing}, so there is nothing to compare items by`;
    throw new InputError(reason, { file: items.table.file });
  }
  const { scope, reasons, columns: inScope } = draftScope(items);

  const variantsByName = namesVariants(roles.name?.column);

  const plain = marketDefinitionSchema.parse({
    market,
    ...(domain && { domain }),
    items: { ...section(items, roles), ...(variantsByName && { variantsByName }) },
    ...(reviews ? { reviews: section(reviews.sample, reviews.roles) } : { segments: { file: SEGMENTS_FILE } }),
    features: Object.fromEntries(features.map((feature) => [feature.name, feature.definition])),
    ...(reasons.size > 0 && { scope }),
  });
  const { definition, ...closest } = withClosest(plain, items.columns);
  const guesses: Guess[] = [
    ...(guessed ? [{ path: ["domain"], reason: guessed.reason }] : []),
    ...guessesAt("items", roles),
    ...(variantsByName ? [{ path: ["items", "variantsByName"], reason: VARIANTS_REASON }] : []),
    ...(reviews
      ? guessesAt("reviews", reviews.roles)
      : [{ path: ["segments"], reason: "You supply this file: see above." }]),
    ...features.map(({ name, reason }) => ({ path: ["features", name], reason })),
    ...closest.guesses,
    ...[...reasons].map(([rule, reason]) => ({ path: ["scope", rule], reason })),
  ];

  const notes = judged.verdicts.flatMap(({ column, reason }) =>
    reason === UNREADABLE ? [`The column "${column.name}" is left out until it is put right: ${column.fault}`] : [],
  );
  if (reviews && reviews.join.share < 0.8) {
    notes.push(
      `Only ${percent(reviews.join.share)} of the reviews find their item. Check that the files belong together.`,
    );
  }
  const {
    name: idName,
    counts: [[commonestId, repeats]],
  } = roles.id.column;
  if (repeats > 1) {
    const fault = `The id "${commonestId.slice(0, 60)}" is in "${idName}" more than once.`;
    notes.push(`${fault} Rows that share an id must agree, so give each item its own.`);
  }
  if (!reviews) notes.push(SEGMENTS_NOTE);

  const draft = {
    definition,
    guesses,
    notes,
    needsSegments: !reviews,
    exampleSegments: reviews ? undefined : exampleSegments(judged.verdicts),
    items: describeTable(items, roles, judged.verdicts, [...inScope, ...closest.columns]),
    reviews: reviews && describeTable(reviews.sample, reviews.roles),
  };
  return { yaml: renderYaml(draft), ...draft };
}
