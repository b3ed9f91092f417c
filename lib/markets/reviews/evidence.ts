import { MAX_EVIDENCE_LENGTH } from "./limits.ts";
import type { Reader } from "./reader.ts";
import type { Remark } from "./remarks.ts";

const CLOSING_MARKS = '.!?)"”';
const FULL_SENTENCE_WORDS = 6;
const ELLIPSIS = "…";

export interface Evidence {
  sentence: string;
  /** From 0 to 1: lower for a fragment, a sentence that had to be cut, and one that also says the opposite. */
  clarity: number;
}

/** The sentence around a mention, as evidence of an opinion whose sign is given. */
export function evidenceFor(reader: Reader, remark: Remark, sign: number): Evidence {
  const { text, starts, ends, count } = reader.tokens;
  const { sentences } = reader.grammar;
  const middle = reader.mentions.starts[remark.mention];
  const room = MAX_EVIDENCE_LENGTH - 4;
  let { first, last } = remark;
  while (ends[last] - starts[first] > room && first < last) {
    if (starts[middle] - starts[first] > ends[last] - ends[middle]) first++;
    else last--;
  }
  const cutBefore = first > 0 && sentences[first - 1] === sentences[first];
  const cutAfter = last + 1 < count && sentences[last + 1] === sentences[last];

  let start = starts[first];
  if ((text.charCodeAt(start) & 0xfc00) === 0xdc00 && start > 0) start--;
  const words = Math.min(ends[last], start + room);
  let end = words;
  while (!cutAfter && end < words + 2 && end < text.length && CLOSING_MARKS.includes(text[end])) end++;

  let against = 0;
  for (let at = first; at <= last; at++) if (reader.cues.ruled[at] * sign < 0) against++;
  const length = Math.min(1, 0.7 + (0.3 * (last - first + 1)) / FULL_SENTENCE_WORDS);
  return {
    sentence: (cutBefore ? ELLIPSIS : "") + text.slice(start, end) + (cutAfter ? ELLIPSIS : ""),
    clarity: (length * (cutBefore || cutAfter ? 0.8 : 1)) / (1 + against / 5),
  };
}
