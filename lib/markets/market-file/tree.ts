import { isAlias, isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseDocument, type YAMLError } from "yaml";
import { InputError, LimitError } from "../../core/errors.ts";
import { whole } from "../../core/wording.ts";
import { MAX_ALIASES, MAX_NESTING, MAX_VALUES } from "./limits.ts";

/** A YAML value that remembers its line and, if it is a scalar, how it was typed. */
export type Tree = { line: number } & (
  | { kind: "scalar"; value: unknown; typed: string }
  | { kind: "list"; items: Tree[] }
  | { kind: "map"; entries: Map<string, Tree> }
);

const ADVICE: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "indent with spaces, not tabs",
  MULTIPLE_DOCS: "a market file holds one document, so remove this ---",
  BAD_DQ_ESCAPE: "a backslash is special inside double quotes. Use single quotes, or forward slashes in a path",
  BLOCK_AS_IMPLICIT_KEY: "check the indentation here, and put quotes round any value that holds a colon",
};

export function readTree(text: string, file: string): Tree {
  const lineCounter = new LineCounter();
  // The library's check for repeated keys takes quadratic time.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const tooDeep = (line: number) =>
    new LimitError(`line ${line}: values are nested more than ${MAX_NESTING} deep, the limit`, { file });

  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw tooDeep(lineAt(error.pos[0]));
  if (error) {
    const reason = `this is not valid YAML: ${ADVICE[error.code] ?? error.message.slice(0, 200)}`;
    throw new InputError(`line ${lineAt(error.pos[0])}: ${reason}`, { file }, { cause: error });
  }
  if (!document.contents) throw new InputError("the market file is empty. `compset init` drafts one.", { file });

  const anchors = new Map<string, { tree: Tree; values: number; height: number }>();
  let aliases = 0;
  let values = 0;
  let deepest = 0;

  function expand(name: string, line: number, depth: number): Tree {
    const anchor = anchors.get(name);
    if (!anchor) throw new InputError(`line ${line}: no anchor &${name} ends before this alias`, { file });
    values += anchor.values;
    deepest = Math.max(deepest, depth + anchor.height);
    if (deepest > MAX_NESTING) throw tooDeep(line);
    if (++aliases <= MAX_ALIASES && values <= MAX_VALUES) return { ...anchor.tree, line };
    const limits = `${whole(MAX_ALIASES)} aliases and ${whole(MAX_VALUES)} values in all`;
    throw new LimitError(`line ${line}: the aliases repeat too much. The limits are ${limits}.`, { file });
  }

  function entriesOf(pairs: { key: ParsedNode; value: ParsedNode | null }[], depth: number): Map<string, Tree> {
    const entries = new Map<string, Tree>();
    const merged: [string, Tree][] = [];
    for (const pair of pairs) {
      const key = walk(pair.key, depth);
      const refuse = (reason: string) => new InputError(`line ${key.line}: ${reason}`, { file });
      if (key.kind !== "scalar") throw refuse("a key must be plain text");
      if (key.typed === "__proto__") throw refuse('"__proto__" cannot be a name. Choose another, and set `column`.');
      const earlier = entries.get(key.typed);
      if (earlier) throw refuse(`"${key.typed}" is already given on line ${earlier.line}`);
      const value: Tree = pair.value ? walk(pair.value, depth) : { ...key, value: null, typed: "" };
      if (key.typed === "<<" && value.kind === "map") merged.push(...value.entries);
      else entries.set(key.typed, { ...value, line: key.line });
    }
    return new Map([...merged, ...entries]);
  }

  function walk(node: ParsedNode, depth: number): Tree {
    const line = lineAt(node.range[0]);
    if (depth > MAX_NESTING) throw tooDeep(line);
    if (isAlias(node)) return expand(node.source, line, depth);
    const before = { values: values++, deepest };
    deepest = depth;
    let tree: Tree;
    if (isScalar(node)) tree = { line, kind: "scalar", value: node.value, typed: node.source };
    else if (isSeq(node)) tree = { line, kind: "list", items: node.items.map((item) => walk(item, depth + 1)) };
    else if (isMap(node)) tree = { line, kind: "map", entries: entriesOf(node.items, depth + 1) };
    else throw new InputError(`line ${line}: this kind of YAML value is not supported`, { file });
    if (node.anchor) anchors.set(node.anchor, { tree, values: values - before.values, height: deepest - depth });
    deepest = Math.max(deepest, before.deepest);
    return tree;
  }

  return walk(document.contents, 0);
}
