import { unaccented, wordsIn } from "../../core/words.ts";
import phrases from "./data/phrases.json" with { type: "json" };
import { MAX_READ_LENGTH } from "./limits.ts";
import type { Review } from "./types.ts";

/** One of the texts of a review, each of which is encoded by itself. */
export interface ReviewText {
  text: string;
  /** 1 for what was liked, -1 for what was disliked, and 0 for prose. */
  side: number;
}

const LONGEST_FILLER = 60;
const bare = (text: string): string => wordsIn(unaccented(text)).join(" ");
const fillers = new Set(["", ...phrases.fillers.map(bare)]);

const anyReply = phrases.replies.map((heading) => heading.replaceAll("'", "['’]")).join("|");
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

const answer = (text = ""): string => (text.length <= LONGEST_FILLER && fillers.has(bare(text)) ? "" : text);

/** A review's own words: its title with its text, what was liked and what was disliked. Fillers and an owner's reply are left out. */
export function textsOf({ title = "", text = "", liked, disliked }: Review): ReviewText[] {
  const own = (cell: string) => withoutReply(cell.slice(0, MAX_READ_LENGTH));
  const written = [
    { text: `${title}\n${own(text)}`, side: 0 },
    { text: own(answer(liked)), side: 1 },
    { text: own(answer(disliked)), side: -1 },
  ];
  return written
    .map(({ text, side }) => ({ text: text.slice(0, MAX_READ_LENGTH).trim(), side }))
    .filter(({ text }) => text !== "");
}
