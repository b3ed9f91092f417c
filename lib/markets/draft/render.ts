import { Document, isCollection, isMap, isPair, isScalar, visit } from "yaml";
import type { Draft } from "./schema.ts";

const WIDTH = 110;
const FLOW_DEPTH = 2;

/** Comments quote the user's cells, whose line breaks would otherwise end them. */
function wrap(text: string): string {
  const lines = [""];
  for (const word of text.split(/[\s\p{Cc}]+/u)) {
    if (lines[lines.length - 1].length + word.length > WIDTH) lines.push("");
    lines[lines.length - 1] += ` ${word}`;
  }
  return lines.filter(Boolean).join("\n");
}

const flat = (value: unknown): string => JSON.stringify(value).replace(/[\p{Cc}\u2028\u2029]/gu, " ");

function leftOut({ items }: Pick<Draft, "items">): string[] {
  const groups = new Map<string, string[]>();
  for (const { name, used, reason } of items.columns) {
    if (!used) groups.set(reason, [...(groups.get(reason) ?? []), name]);
  }
  const lines = [...groups].map(([reason, names]) => wrap(`- ${reason}: ${names.join(", ")}`).replaceAll("\n", "\n  "));
  return lines.length > 0 ? [" Columns left out:", ...lines] : [];
}

export function renderYaml(draft: Omit<Draft, "yaml">): string {
  const document = new Document(draft.definition, { aliasDuplicateObjects: false });
  visit(document, {
    Node(_, node, ancestors) {
      const depth = ancestors.filter(isCollection).length;
      // Files and spellings read best with one to a line.
      const parent = ancestors.at(-1);
      const isLong = depth === FLOW_DEPTH && isPair(parent) && ["file", "merge"].includes(String(parent.key));
      if (isCollection(node) && depth >= FLOW_DEPTH && !isLong) node.flow = true;
    },
  });
  const keyAt = (path: string[]) => {
    const parent = document.getIn(path.slice(0, -1), true);
    const key = isMap(parent) && parent.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key;
    return isScalar(key) ? key : undefined;
  };
  for (const { path, reason } of draft.guesses) {
    const key = keyAt(path);
    if (key) key.commentBefore = wrap(reason);
  }
  for (const section of Object.keys(draft.definition).slice(1)) {
    const key = keyAt([section]);
    if (key) key.spaceBefore = true;
  }
  const intro = "A market file drafted by Compset. Each comment explains a guess: change what is wrong.";
  document.commentBefore = [intro, ...draft.notes].map(wrap).join("\n");
  const spellings = Object.entries(draft.spellings).map(([name, others]) => `   ${flat(name)}: ${flat(others)}`);
  const merges =
    spellings.length > 0
      ? [" Names that may be one item. To merge them, put this under `items`:", " merge:", ...spellings]
      : [];
  document.comment = [...leftOut(draft), ...merges].join("\n") || null;
  return document.toString({ lineWidth: 0 });
}
