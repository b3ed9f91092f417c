type OneOrMore = string | string[];

export interface Statement {
  Effect: "Allow" | "Deny";
  Action: OneOrMore;
  Resource: OneOrMore;
  Condition?: Record<string, Record<string, OneOrMore>>;
}

/** One thing that IAM is asked. A call to AWS can need several. */
export interface Permission {
  action: string;
  resource: string;
  context?: Record<string, OneOrMore>;
}

const listOf = (value: OneOrMore | undefined): string[] => [value ?? []].flat();

export function isLike(pattern: string, text: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${source}$`, "s").test(text);
}

function holds(operator: string, patterns: string[], values: string[]): boolean {
  const fits = (value: string) => patterns.some((pattern) => isLike(pattern, value));
  if (operator === "StringLike") return values.some(fits);
  if (operator === "StringEquals") return values.some((value) => patterns.includes(value));
  // As in IAM, this holds for a request that lacks the key.
  if (operator === "ForAllValues:StringLike") return values.every(fits);
  throw new Error(`The evaluator does not know the operator ${operator}.`);
}

function applies(statement: Statement, { action, resource, context = {} }: Permission): boolean {
  const { Effect: _, Action, Resource, Condition = {}, ...rest } = statement;
  if (Object.keys(rest).length > 0) throw new Error(`The evaluator does not know ${Object.keys(rest)}.`);
  return (
    listOf(Action).some((pattern) => isLike(pattern.toLowerCase(), action.toLowerCase())) &&
    listOf(Resource).some((pattern) => isLike(pattern, resource)) &&
    Object.entries(Condition).every(([operator, keys]) =>
      Object.entries(keys).every(([key, patterns]) => holds(operator, listOf(patterns), listOf(context[key]))),
    )
  );
}

export function allows(policy: Statement[], need: Permission): boolean {
  const effects = policy.filter((statement) => applies(statement, need)).map(({ Effect }) => Effect);
  return effects.includes("Allow") && !effects.includes("Deny");
}

/** A statement cut into its smallest parts: one action, one resource and one value for each condition. */
function grantsOf({ Effect, Action, Resource, Condition = {} }: Statement): Statement[] {
  let grants: Statement[] = listOf(Action).flatMap((action) =>
    listOf(Resource).map((resource) => ({ Effect, Action: action, Resource: resource })),
  );
  for (const [operator, keys] of Object.entries(Condition)) {
    for (const [key, values] of Object.entries(keys)) {
      grants = grants.flatMap(({ Condition: before = {}, ...grant }) =>
        listOf(values).map((value) => ({
          ...grant,
          Condition: { ...before, [operator]: { ...before[operator], [key]: value } },
        })),
      );
    }
  }
  return grants;
}

/** The grants that no need used. One with a wildcard for its actions, or for all resources, is never used up. */
export function unusedGrants(policy: Statement[], needs: Permission[]): Statement[] {
  const isOpen = ({ Action, Resource }: Statement) => Action.includes("*") || Resource === "*";
  return policy
    .filter(({ Effect }) => Effect === "Allow")
    .flatMap(grantsOf)
    .filter((grant) => isOpen(grant) || !needs.some((need) => applies(grant, need)));
}
