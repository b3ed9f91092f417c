import { shorten } from "../../core/wording.ts";
import type { Alert } from "./alert.ts";
import { ALERT_LIMITS } from "./limits.ts";

/** One line, without control or direction characters, cut between whole characters. */
function plainLine(text: string, length: number): string {
  return shorten(text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim(), length);
}

const bytesAsJson = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** As many lines as fit between the head and the foot, and a count of the rest. */
function withinLimit(head: string, lines: string[], foot: string, maxBytes: number): string {
  const more = (count: number) => `… and ${count} more`;
  let room = maxBytes - bytesAsJson(`${head}\n${more(lines.length)}\n${foot}`);
  const overflow = lines.findIndex((line) => {
    // Its two quotation marks stand for the escaped line break.
    room -= bytesAsJson(line);
    return room <= 0;
  });
  const shown = overflow < 0 ? lines : [...lines.slice(0, overflow), more(lines.length - overflow)];
  return [head, ...shown, foot].join("\n");
}

const WORD_JOINER = "\u2060";

/**
 * Slack reads `<…>` as a mention or a link even with formatting off, and chat clients link what looks like an address.
 * An invisible joiner breaks up addresses and `@names`, and leaves numbers alone.
 */
function chatText(text: string, length: number): string {
  return plainLine(text, length)
    .replace(/@|:(?=\/\/)|\.(?=\p{L}{2})|\](?=\()/gu, `$&${WORD_JOINER}`)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

export function slackMessage(alert: Alert): object {
  const { chatBytes, chatLineCharacters } = ALERT_LIMITS;
  const head = chatText(alert.title, chatLineCharacters / 2);
  const foot = `Full report: ${alert.link.replaceAll("&", "&amp;")}\nAlert ${alert.id}`;
  const lines = alert.summary.map((line) => `• ${chatText(line, chatLineCharacters)}`);
  const settings = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
  const room = chatBytes - bytesAsJson({ text: "", ...settings });
  return { text: withinLimit(head, lines, foot, room), ...settings };
}

export function emailMessage(alert: Alert): { subject: string; text: string } {
  const { subjectCharacters, emailBytes, emailLineCharacters } = ALERT_LIMITS;
  const lines = alert.summary.map((line) => `- ${plainLine(line, emailLineCharacters)}`);
  const foot = `\nFull report: ${alert.link}\nAlert ${alert.id}, from the watch "${alert.watch}".`;
  return {
    subject: plainLine(`Compset: ${alert.title}`, subjectCharacters),
    text: withinLimit(`${plainLine(alert.title, emailLineCharacters)}\n`, lines, foot, emailBytes),
  };
}

export function webhookMessage({ id, watch, title, summary, link, payload }: Alert): object {
  return { type: "watch.news", id, watch, title, summary, link, data: payload };
}
