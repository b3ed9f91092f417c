import { Document, isCollection, isMap, isPair, isScalar, isSeq, visit } from "yaml";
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
      // A list of files reads best with one to a line.
      const parent = ancestors.at(-1);
      const listsFiles = depth === FLOW_DEPTH && isSeq(node) && isPair(parent) && String(parent.key) === "file";
      if (isCollection(node) && depth >= FLOW_DEPTH && !listsFiles) node.flow = true;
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
  document.comment = leftOut(draft).join("\n") || null;
  return document.toString({ lineWidth: 0 });
}
