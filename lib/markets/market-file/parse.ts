import type * as z from "zod";
import { InputError, LimitError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import { readBoolean } from "../../core/yes-no.ts";
import { decodeText } from "../tables/formats/bytes.ts";
import { type MarketDefinition, marketDefinitionSchema } from "./definition.ts";
import { type JsonSchema, marketJsonSchema } from "./json-schema.ts";
import { MAX_MARKET_FILE_BYTES } from "./limits.ts";
import { readTree, type Tree } from "./tree.ts";

const MAX_LISTED_FAULTS = 10;
const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  array: "a list, such as [a, b]",
  tuple: "a list, such as [0, 10]",
  object: "keys and values, such as { key: value }",
  record: "keys and values, such as { key: value }",
};

const asSchema = (schema: unknown): JsonSchema =>
  (typeof schema === "object" && !Array.isArray(schema) ? schema : {}) as JsonSchema;
const isEmpty = (tree: Tree) => tree.kind === "scalar" && tree.value === null && tree.typed === "";

/** Of a union, the member that this value means: a feature by its `type`, or else a list or a scalar. */
function narrow(schema: JsonSchema, tree: Tree): JsonSchema {
  const members = schema.oneOf ?? schema.anyOf;
  if (!members) return schema;
  if (tree.kind === "list") return members.find(({ type }) => type === "array") ?? {};
  if (tree.kind === "scalar") {
    const scalars = members.filter(({ type }) => type !== "array" && type !== "object");
    return scalars.length === 1 ? scalars[0] : {};
  }
  const type = tree.entries.get("type");
  const named = type?.kind === "scalar" ? type.typed : undefined;
  return members.find(({ properties }) => properties && asSchema(properties.type).const === named) ?? {};
}

const childOf = ({ properties = {}, additionalProperties }: JsonSchema, key: string): JsonSchema =>
  asSchema(Object.hasOwn(properties, key) ? properties[key] : additionalProperties);

const itemOf = ({ items }: JsonSchema, at: number): JsonSchema => asSchema(Array.isArray(items) ? items[at] : items);

/** YAML reads 007 as 7 and rounds long ids, so the schema decides what a scalar is. */
function toValue(tree: Tree, wide: JsonSchema): unknown {
  const schema = narrow(wide, tree);
  if (tree.kind === "list") return tree.items.map((item, at) => toValue(item, itemOf(schema, at)));
  if (tree.kind === "map") {
    const given = [...tree.entries].filter(([key, value]) => !isEmpty(value) || !schema.properties?.[key]);
    return Object.fromEntries(given.map(([key, value]) => [key, toValue(value, childOf(schema, key))]));
  }
  const { value, typed } = tree;
  if (schema.type === "object" && isEmpty(tree)) return {};
  if (schema.type === "array" && !Array.isArray(schema.items)) return [toValue(tree, asSchema(schema.items))];
  if (schema.type === "boolean") return readBoolean(typed) ?? typed;
  if (schema.type === "string" || value === null) return typed;
  return schema.type === "number" || String(value) === typed ? value : typed;
}

/** The deepest value on a path that the file has. */
function locate(root: Tree, rootSchema: JsonSchema, path: readonly PropertyKey[]) {
  let tree = root;
  let schema = rootSchema;
  for (const key of path) {
    const child = tree.kind === "map" ? tree.entries.get(String(key)) : tree.kind === "list" && tree.items[Number(key)];
    if (!child) return { tree, schema, present: false };
    schema = narrow(tree.kind === "map" ? childOf(schema, String(key)) : itemOf(schema, Number(key)), child);
    tree = child;
  }
  return { tree, schema, present: !isEmpty(tree) };
}

function explain(issue: z.core.$ZodIssue, root: Tree, rootSchema: JsonSchema): { line: number; text: string }[] {
  const { tree, schema, present } = locate(root, rootSchema, issue.path);
  const fault = (reason: string, line = tree.line) => ({
    line,
    text: issue.path.length > 0 ? `${issue.path.join(".")}: ${reason}` : reason,
  });
  const choose = (options: string[]) => {
    const typed = present && tree.kind === "scalar" ? tree.typed.slice(0, 100) : undefined;
    const choice = `one of ${options.join(", ")}`;
    return [fault(typed ? `"${typed}" is not ${choice}.${didYouMean(typed, options)}` : `give ${choice}`)];
  };
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys(schema.properties ?? {});
    return issue.keys.slice(0, MAX_LISTED_FAULTS).map((key) => {
      const hint = didYouMean(key, known) || ` The keys here are ${known.join(", ")}.`;
      return fault(`unknown key "${key.slice(0, 100)}".${hint}`, locate(tree, schema, [key]).tree.line);
    });
  }
  if (issue.code === "invalid_value") return choose(issue.values.map(String));
  if (issue.code === "invalid_union" && issue.discriminator) {
    const features = childOf(childOf(rootSchema, "features"), "");
    return choose((features.oneOf ?? []).map(({ properties }) => String(asSchema(properties?.type).const)));
  }
  if (issue.code === "invalid_key") return [fault(issue.issues[0].message)];
  if (issue.code === "invalid_union") {
    if (!present) return [fault("this is required")];
    // Of a name or a list, the fault lies in the one that was written.
    const isOtherForm = ([first]: z.core.$ZodIssue[]) => first.code === "invalid_type" && first.path.length === 0;
    const inner = issue.errors.find((issues) => !isOtherForm(issues)) ?? [];
    const placed = inner.map((one) => ({ ...one, path: [...issue.path, ...one.path] }));
    if (placed.length > 0) return placed.flatMap((one) => explain(one, root, rootSchema));
  }
  if (issue.code !== "invalid_type") return [fault(issue.message)];
  return [fault(present ? `write ${KINDS[issue.expected] ?? issue.expected}` : "this is required")];
}

/** Text pasted from a web page may bring a code fence, and no-break spaces where YAML needs plain ones. */
const asTyped = (text: string): string =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(/^```\w*$/gm, "")
    .replace(/(?:^|[:,{[-])[ \u00a0]+/gm, (gap) => gap.replaceAll("\u00a0", " "));

let cachedSchema: JsonSchema | undefined;

/** Reads and checks a market file. The error lists the faults, each with its line and key. */
export function parseMarketFile(bytes: Uint8Array, file: string): MarketDefinition {
  if (bytes.length > MAX_MARKET_FILE_BYTES) {
    throw new LimitError(`a market file holds at most ${MAX_MARKET_FILE_BYTES / 1024} KB. Is this a table?`, { file });
  }
  const tree = readTree(asTyped(decodeText(bytes, file)), file);
  if (tree.kind !== "map") {
    throw new InputError("this is no market file, which has keys such as `items:`. `compset init` drafts one.", {
      file,
    });
  }
  cachedSchema ??= marketJsonSchema();
  const schema = cachedSchema;
  const result = marketDefinitionSchema.safeParse(toValue(tree, schema));
  if (result.success) return result.data;

  // A misspelt key also shows as a missing one, so it comes first.
  const isUnknown = ({ code }: z.core.$ZodIssue) => Number(code === "unrecognized_keys");
  const issues = result.error.issues.toSorted((a, b) => isUnknown(b) - isUnknown(a)).slice(0, MAX_LISTED_FAULTS);
  const faults = issues.flatMap((issue) => explain(issue, tree, schema)).slice(0, MAX_LISTED_FAULTS);
  throw new InputError(faults.map(({ line, text }) => `line ${line}: ${text}`).join("\n"), { file });
}
