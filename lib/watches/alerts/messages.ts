import { shorten, whole } from "../../core/wording.ts";
import type { Mail } from "../../platform/email/email.ts";
import type { Alert } from "./alert.ts";
import { ALERT_LIMITS } from "./limits.ts";

const { chatBytes, chatLineCharacters } = ALERT_LIMITS;

/** One line, without control or direction characters, cut between whole characters. */
function plainLine(text: string, length: number): string {
  return shorten(text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim(), length);
}

const bytesAsJson = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? "");

/** The message with as many of the summary's lines as keep it under the limit, and a count of the rest. */
function fitted<Message>(
  summary: string[],
  maxBytes: number,
  write: (line: string) => string,
  build: (lines: string[]) => Message,
): Message {
  const withFirst = (count: number): Message => {
    const rest = summary.length - count;
    return build([...summary.slice(0, count).map(write), ...(rest > 0 ? [`… and ${whole(rest)} more`] : [])]);
  };
  // No line takes less than a byte.
  let [fits, tooMany] = [0, Math.min(summary.length, maxBytes) + 1];
  while (tooMany - fits > 1) {
    const count = Math.floor((fits + tooMany) / 2);
    if (bytesAsJson(withFirst(count)) < maxBytes) fits = count;
    else tooMany = count;
  }
  return withFirst(fits);
}

const WORD_JOINER = "\u2060";

/**
 * Chat clients link what looks like a URL, and Adaptive Cards fill in `{{DATE(…)}}`. An invisible joiner breaks those
 * up, and `@names` too, and leaves numbers alone.
 */
function chatText(text: string, length: number = chatLineCharacters): string {
  return plainLine(text, length).replace(/@|:(?=\/\/)|\.(?=\p{L}{2})|\](?=\()|\{(?=\{)/gu, `$&${WORD_JOINER}`);
}

const chatTitle = ({ title }: Alert): string => chatText(title, chatLineCharacters / 2);

/** Slack reads `<…>` as a mention or a link even with formatting off. */
const forSlack = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function slackMessage(alert: Alert): object {
  const foot = [`Full report: ${forSlack(alert.link)}`, `Alert ${alert.id}`];
  return fitted(
    alert.summary,
    chatBytes,
    (line) => `• ${forSlack(chatText(line))}`,
    (lines) => ({
      text: [forSlack(chatTitle(alert)), ...lines, ...foot].join("\n"),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  );
}

/** Discord's Markdown cannot be switched off. Headings and lists need the start of a line, which rivals' text never has. */
const forDiscord = (text: string): string => text.replace(/[\\*_~`|<>[\]]/g, "\\$&");
const SUPPRESS_EMBEDS = 4;

export function discordMessage(alert: Alert): object {
  const foot = [`Full report: <${alert.link}>`, `Alert ${alert.id}`];
  return fitted(
    alert.summary,
    chatBytes,
    (line) => `• ${forDiscord(chatText(line))}`,
    (lines) => ({
      content: [`**${forDiscord(chatTitle(alert))}**`, ...lines, ...foot].join("\n"),
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    }),
  );
}

/** A TextBlock would read Markdown. A TextRun does not. */
const paragraph = (text: string, style?: object): object => ({
  type: "RichTextBlock",
  inlines: [{ type: "TextRun", text, ...style }],
});

/** An Adaptive Card, as the trigger "When a Teams webhook request is received" takes it. */
export function teamsMessage(alert: Alert): object {
  const cardOf = (lines: string[]): object => ({
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    type: "AdaptiveCard",
    version: "1.2",
    msteams: { width: "Full" },
    body: [
      paragraph(chatTitle(alert), { weight: "Bolder", size: "Medium" }),
      ...lines.map((line) => paragraph(line)),
      paragraph(`Alert ${alert.id}`, { size: "Small", isSubtle: true }),
    ],
    actions: [{ type: "Action.OpenUrl", title: "Full report", url: alert.link }],
  });
  return fitted(
    alert.summary,
    ALERT_LIMITS.teamsBytes,
    (line) => `• ${chatText(line)}`,
    (lines) => ({
      type: "message",
      attachments: [
        { contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content: cardOf(lines) },
      ],
    }),
  );
}

export function emailMessage(alert: Alert): Mail {
  const { subjectCharacters, emailBytes, emailLineCharacters } = ALERT_LIMITS;
  const { id, title, link, watch, document } = alert;
  const foot = [`Full report: ${link}`, `Alert ${id}, from the watch "${watch}".`];
  const text = fitted(
    alert.summary,
    emailBytes,
    (line) => `- ${plainLine(line, emailLineCharacters)}`,
    (lines) => [plainLine(title, emailLineCharacters), "", ...lines, "", ...foot].join("\n"),
  );
  return { id, subject: plainLine(`Compset: ${title}`, subjectCharacters), text, document };
}

export function webhookMessage({ id, type, watch, title, summary, link, payload, document }: Alert): object {
  return { type: `watch.${type}`, id, watch, title, summary, link, data: payload, document };
}

/** For when the whole is too large. The small members of `data` stay, and a long list is left empty. */
export function shortWebhookMessage(alert: Alert): object {
  const { shortFormBytes } = ALERT_LIMITS;
  const members = Object.entries(alert.payload).map(([name, value]) => {
    if (bytesAsJson(value) < shortFormBytes) return [name, value];
    return [name, Array.isArray(value) ? [] : undefined];
  });
  const summary = fitted(
    alert.summary,
    shortFormBytes,
    (line) => shorten(line, chatLineCharacters),
    (lines) => lines,
  );
  const short = { ...alert, summary, payload: Object.fromEntries(members), document: undefined };
  return { ...webhookMessage(short), truncated: true };
}

/** Discord allows 100 characters. */
export const discordThreadName = (alert: Alert): string => [...chatTitle(alert)].slice(0, 100).join("");
