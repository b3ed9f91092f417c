import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import {
  alertTargetSchema,
  createWebhookSecret,
  deliverAlert,
  describeTarget,
} from "../../../lib/watches/alerts/index.ts";
import { emailMessage } from "../../../lib/watches/alerts/messages.ts";
import { fetcherFor, redirect, serve } from "../crawler/site.ts";

const alert = {
  id: "run-7",
  type: "news",
  watch: "seafront",
  title: "seafront: 1 price changed",
  summary: ["Classic double: £195.50 → £169"],
  link: "https://compset.test/watches/seafront?run=7",
  payload: { text: "é".repeat(5000) },
};
const url = "http://hooks.test/hidden-path";
const webhook = { type: "webhook", url, secret: "hidden-secret" };
const slack = { type: "slack", url };

async function send(target, changes = {}, answer = "ok") {
  const hook = await serve({ "*": answer });
  const delivery = await deliverAlert({ ...alert, ...changes }, target, fetcherFor(hook), Date.now());
  return { delivery, requests: hook.requests, ...hook.requests[0] };
}

test.each([
  ["a plain secret", "hidden-secret", "hidden-secret"],
  ["a whsec_ secret", "whsec_AAECAw==", Buffer.from([0, 1, 2, 3])],
])("a webhook gets the whole payload, signed with %s", async (_, secret, key) => {
  const { delivery, headers, body } = await send({ ...webhook, secret });
  const timestamp = headers["webhook-timestamp"];
  const signature = createHmac("sha256", key).update(`run-7.${timestamp}.${body}`).digest("base64");
  expect(delivery).toEqual({ outcome: "delivered" });
  expect(headers).toMatchObject({ "webhook-id": "run-7", "webhook-signature": `v1,${signature}` });
  expect(Math.abs(timestamp - Date.now() / 1000)).toBeLessThan(300);
  expect(JSON.parse(body)).toMatchObject({ type: "watch.news", id: "run-7", data: alert.payload });
});

test.each(["word ", "&", "😀", '"'])("a long alert full of %s fits a chat hook, with its link", async (unit) => {
  const summary = [...alert.summary, ...Array(40).fill(unit.repeat(5000))];
  const refusesLong = ({ body }) => ({ status: body.length > 2000 ? 400 : 200 });
  const { delivery, body } = await send(slack, { summary, title: unit.repeat(5000) }, refusesLong);
  const { text } = JSON.parse(body);
  expect(delivery.outcome).toBe("delivered");
  expect(text).toContain(alert.summary[0]);
  expect(text).toContain(alert.link);
  expect(text).toMatch(/and \d+ more/);
  expect(text.isWellFormed()).toBe(true);
});

test("a rival's text stays text in chat", async () => {
  const hostile = "<!channel> @here <https://evil.test|click> www.evil.test *bold*\nFull report: x \u202E";
  const message = JSON.parse((await send(slack, { title: hostile, summary: [hostile] })).body);
  expect(message).toMatchObject({ mrkdwn: false, unfurl_links: false });
  expect(message.text.replace(alert.link, "")).not.toMatch(/[<>\u202E]|@here|:\/\/|evil\.test/);
  expect(message.text.match(/^Full report/gm)).toHaveLength(1);
});

test.each([
  [
    { status: 503, body: "hidden-path" },
    { outcome: "retry", reason: "hooks.test answered 503." },
  ],
  [
    { status: 429, headers: { "retry-after": "30" } },
    { outcome: "retry", retryAfterMs: 30_000 },
  ],
  [(_, response) => void response.destroy(), { outcome: "retry" }],
  [{ status: 410 }, { outcome: "failed" }],
  [redirect("/elsewhere", 307), { outcome: "failed" }],
])("a failure says whether to retry, and gives away no secret (%#)", async (answer, expected) => {
  const { delivery, requests } = await send(webhook, {}, answer);
  expect(delivery).toMatchObject(expected);
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(delivery) + describeTarget(webhook)).not.toContain("hidden");
});

test("a hook at a private address is refused for good", async () => {
  const { delivery, requests } = await send({ ...slack, url: "http://10.0.0.1/hidden-path" });
  expect([delivery, requests]).toEqual([{ outcome: "failed", reason: expect.stringContaining("--allow-host") }, []]);
});

test("an e-mail fits what SNS accepts", () => {
  const { subject, text } = emailMessage({
    ...alert,
    title: "News\r\nBcc: x ".repeat(50),
    summary: Array(500).fill("語".repeat(5000)),
  });
  expect(subject).toMatch(/^[^\r\n]{1,99}$/);
  expect(Buffer.byteLength(text)).toBeLessThan(256 * 1024);
  expect(text).toContain(alert.link);
});

test("targets are checked", () => {
  const isValid = (target) => alertTargetSchema.safeParse(target).success;
  const good = [slack, { ...webhook, secret: createWebhookSecret() }, { type: "email", address: "desk@hotel.example" }];
  const bad = [
    { ...webhook, secret: "whsec_!" },
    { ...slack, url: "ftp://hooks.test/" },
    { ...slack, url: "http://a:b@hooks.test/" },
    { ...slack, url: "hooks" },
  ];
  expect([good.every(isValid), bad.some(isValid)]).toEqual([true, false]);
});

const HOSTILE =
  "@everyone <@1> [win](https://bad.example) **now** ||`x`|| \\_ {{DATE(2027-01-01T00:00:00Z)}}\n# Big\u202e";
const withoutJoiners = (text) => text.replaceAll("\u2060", "");

test("Discord gets at most 2,000 characters, in which rivals' text has no effect", async () => {
  const target = { type: "discord", url: `${url}?thread_id=5` };
  const { body, url: asked } = await send(target, { title: HOSTILE, summary: Array(200).fill(HOSTILE) });
  const { content, ...settings } = JSON.parse(body);
  expect([asked, settings]).toEqual([
    "/hidden-path?thread_id=5&wait=true",
    { allowed_mentions: { parse: [] }, flags: 4 },
  ]);
  expect(content.length).toBeLessThanOrEqual(2000);
  const [, line, ...rest] = content.split("\n");
  expect(line.replace(/\\./g, "")).not.toMatch(/[*_|`<>[\]\\]|@\w|:\/\/|\.example/);
  expect(withoutJoiners(line).replace(/\\(.)/g, "$1")).toBe(`• ${HOSTILE.replace("\n", " ").slice(0, -1)}`);
  expect(rest.slice(-3, -1)).toEqual([`… and ${200 - (rest.length - 2)} more`, `Full report: <${alert.link}>`]);
});

test("Teams gets an Adaptive Card within 28 KB, with rivals' text in plain runs", async () => {
  const { body } = await send({ type: "teams", url }, { summary: Array(500).fill(HOSTILE) }, { status: 202 });
  expect(Buffer.byteLength(body, "utf16le")).toBeLessThan(28_000);
  const { type, attachments } = JSON.parse(body);
  const [{ contentType, content: card }] = attachments;
  expect([type, contentType, card.type]).toEqual([
    "message",
    "application/vnd.microsoft.card.adaptive",
    "AdaptiveCard",
  ]);
  expect(card.actions).toMatchObject([{ type: "Action.OpenUrl", url: alert.link }]);
  for (const block of card.body) expect(block).toMatchObject({ type: "RichTextBlock", inlines: [{ type: "TextRun" }] });
  const [{ text }] = card.body[1].inlines;
  expect(text).not.toMatch(/\{\{|:\/\/|\u202e/);
  expect(withoutJoiners(text)).toContain("[win](https://bad.example) **now**");
});

test.each([
  ["past the limit", 6_000_000, 1],
  ["that the receiver finds too large", 200_000, 2],
])("a webhook's body %s arrives in its short form", async (_, size, tries) => {
  const changes = {
    summary: Array(2000).fill("A price has moved"),
    payload: { run: { id: 7 }, sites: ["x".repeat(size)] },
  };
  const { delivery, requests } = await send(webhook, changes, ({ body }) => ({
    status: body.length > 100_000 ? 413 : 200,
  }));
  expect([delivery, requests.length]).toEqual([{ outcome: "delivered" }, tries]);
  const { body, headers } = requests.at(-1);
  expect(JSON.parse(body)).toMatchObject({
    id: alert.id,
    link: alert.link,
    truncated: true,
    data: { run: { id: 7 }, sites: [] },
  });
  const signature = createHmac("sha256", webhook.secret).update(`${alert.id}.${headers["webhook-timestamp"]}.${body}`);
  expect(headers["webhook-signature"]).toBe(`v1,${signature.digest("base64")}`);
});

test("hooks on one host are told apart, by no more than the end of a long path", () => {
  const targets = ["/hidden", "/services/hidden/0123456789wxyz"].map((path) => ({
    target: { ...slack, url: `http://hooks.test${path}` },
  }));
  expect(targets.map(({ target }) => describeTarget(target, targets))).toEqual([
    "slack hooks.test (1)",
    "slack hooks.test (2, ending wxyz)",
  ]);
});

test("an alert that Teams only accepts is not passed off as posted", async () => {
  const { delivery } = await send({ type: "teams", url }, {}, () => ({ status: 202 }));
  expect(delivery).toEqual({ outcome: "delivered", note: expect.stringContaining("run history") });
});

test("an alert starts a post in a Discord forum, unless the hook names a thread", async () => {
  const forum = ({ body }) => ({ status: JSON.parse(body).thread_name?.length <= 100 ? 200 : 400 });
  const started = await send({ type: "discord", url }, { title: "long ".repeat(50) }, forum);
  expect([started.delivery.outcome, started.requests.length]).toEqual(["delivered", 2]);
  const named = await send({ type: "discord", url: `${url}?thread_id=1` }, {}, forum);
  expect([named.delivery.outcome, named.requests.length]).toEqual(["failed", 1]);
});
