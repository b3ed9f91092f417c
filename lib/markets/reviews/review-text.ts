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
/** A name or a date may follow, but no verb: "Response from the host was quick: …" is the guest's. */
const SIGNATURE = String.raw`(?! ?[^\n.:]{0,20}\b(?:was|is|were|came|took)\b)[^\n.:,!]{0,40}`;
/** A heading opens a line or a sentence, and ends in a colon or with its line. */
const REPLY = new RegExp(
  String.raw`(?:^|[\n.!?|(\[-] {0,3})(?=(?:${anyReply})(?:${SIGNATURE}:|\s?[\n)\]–—-]| \(?\d))`,
  "i",
);
/** Exports that lose line breaks keep the capital: "…never again Response from the owner: …". */
const capitalised = anyReply.replace(/(?<=^|\|)./g, (first) => first.toUpperCase());
const RUN_ON_REPLY = new RegExp(` (?=(?:${capitalised})${SIGNATURE}:)`);

function withoutReply(text: string): string {
  const hasColon = text.includes(":");
  const reply =
    (hasColon || text.includes("\n") ? REPLY.exec(text) : null) ?? (hasColon ? RUN_ON_REPLY.exec(text) : null);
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
