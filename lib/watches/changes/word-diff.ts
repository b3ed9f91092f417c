import { diffArrays } from "diff";
import { MAX_WORD_EDITS } from "../pages/limits.ts";
import type { WordDiff } from "../pages/report.ts";
import type { Edit } from "./edits.ts";

const CONTEXT_WORDS = 12;

/** Words and the spaces between them. A number keeps its marks, and each Chinese or Japanese character is a word. */
const tokens = (text: string): string[] =>
  text.match(/\p{sc=Han}|[\u3040-\u30ff]|[\p{Sc}\d][\d.,]*\d|[\p{L}\p{M}\d]+|[\s\S]/gu) ?? [];

function context(words: string[], isFirst: boolean, isLast: boolean): string {
  const kept = 2 * CONTEXT_WORDS;
  if (words.length <= 2.5 * kept) return words.join("");
  return `${isFirst ? "" : words.slice(0, kept).join("")}…${isLast ? "" : words.slice(-kept).join("")}`;
}

export function wordDiff({ before, after, label }: Pick<Edit, "before" | "after" | "label">): WordDiff {
  const parts =
    before && after ? diffArrays(tokens(before), tokens(after), { maxEditLength: MAX_WORD_EDITS }) : undefined;
  const diff: WordDiff = label ? [{ kind: "same", text: `${label}: ` }] : [];
  let [removed, added] = parts ? ["", ""] : [before, after];
  const flush = () => {
    if (removed) diff.push({ kind: "removed", text: removed });
    if (added) diff.push({ kind: "added", text: added });
    [removed, added] = ["", ""];
  };
  parts?.forEach((part, at) => {
    const text = part.value.join("");
    const [isFirst, isLast] = [at === 0, at === parts.length - 1];
    if (part.added) added += text;
    else if (part.removed) removed += text;
    else if (text === " " && removed && added && !isLast) {
      // A shared space would chop one rewritten phrase into many edits.
      removed += text;
      added += text;
    } else {
      flush();
      diff.push({ kind: "same", text: context(part.value, isFirst, isLast) });
    }
  });
  flush();
  return diff;
}
