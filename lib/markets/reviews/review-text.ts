import { foldAccents } from "./forms.ts";
import { FILLERS, REPLY_HEADINGS } from "./languages.ts";
import type { Review } from "./types.ts";

/** A review's own words as one text: its title, its text, what was liked and what was disliked. */
export interface ReviewText {
  text: string;
  /** Where the last two start. An absent one is empty. */
  likedFrom: number;
  dislikedFrom: number;
}

const LONGEST_FILLER = 60;
const bare = (text: string): string =>
  foldAccents(text.toLowerCase())
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
const fillers = new Set(["", ...FILLERS.map(bare)]);

const anyReply = REPLY_HEADINGS.map((heading) => heading.replaceAll("'", "['’]")).join("|");
/** A heading opens a line or a sentence, and ends in a colon or with its line, perhaps after a name or a date. */
const REPLY = new RegExp(
  `(?:^|[\\n.!?|(\\[-] {0,3})(?=(?:${anyReply})(?:[^\\n.:,!]{0,40}:|\\s?[\\n)\\]–—-]| \\(?\\d))`,
  "i",
);
/** Exports that lose line breaks keep the capital: "…never again Response from the owner: …". */
const RUN_ON_REPLY = new RegExp(
  ` (?=(?:${anyReply.replace(/(?<=^|\|)./g, (first) => first.toUpperCase())})[^\\n.:,!]{0,20}:)`,
);
const MAY_HOLD_HEADING = /[:\n)\]–—]| - /;

function withoutReply(text: string): string {
  if (!MAY_HOLD_HEADING.test(text)) return text;
  const reply = REPLY.exec(text) ?? RUN_ON_REPLY.exec(text);
  return reply ? text.slice(0, reply.index + reply[0].length) : text;
}

const answer = (text = ""): string =>
  text === "" || (text.length <= LONGEST_FILLER && fillers.has(bare(text))) ? "" : `\n${withoutReply(text)}`;

/** Leaves out fillers, and an owner's reply. */
export function textOf({ title, text = "", liked, disliked }: Review): ReviewText {
  const prose = title ? `${title}\n${withoutReply(text)}` : withoutReply(text);
  const praise = answer(liked);
  return {
    text: prose + praise + answer(disliked),
    likedFrom: prose.length,
    dislikedFrom: prose.length + praise.length,
  };
}
