import { expect, onTestFinished, test } from "vitest";
import { runWatch } from "../../../lib/clients/api-client/watch-runs.ts";
import { smtpEmail } from "../../../lib/platform/email/smtp-email.ts";
import { startMailServer } from "../../support/mail-server.ts";
import { startTestService } from "../../support/service.ts";
import { product, shop, site } from "../../watches/service/world.ts";

const mail = { id: "run-7", subject: "News\r\nBcc: other@example.com", text: "One\r\n.\r\nTwo" };
const through = (settings) => smtpEmail(async () => settings);

test("a mail reaches its one recipient whole, with its document, under the same id each time", async () => {
  const { url, received } = await startMailServer();
  const email = through({ url, from: "Compset <news@example.com>" });
  for (const _ of [1, 2])
    await email.send("desk@example.com", { ...mail, document: { name: "brief.html", html: "<p>Hello</p>" } });
  expect(received[0]).toMatchObject({ greeting: "example.com", from: "news@example.com", to: ["desk@example.com"] });
  expect(received[0].raw).toMatch(/One\r\n\.\r\nTwo.*filename=brief\.html/s);
  expect(received[0].raw).not.toMatch(/^Bcc/m);
  const [first, second] = received.map(({ raw }) => /^Message-ID:\s+(<.+>)/m.exec(raw)[1]);
  expect(second).toBe(first);
});

test("a failure says whether it may pass, and gives away no password", async () => {
  const { url, urlWith } = await startMailServer();
  const failure = (settings, to = "desk@example.com") =>
    through(settings)
      .send(to, mail)
      .catch(({ message, mayPass }) => [message, mayPass]);
  expect(await failure({ url }, "451@example.com")).toEqual([expect.stringContaining("recipient (451)"), true]);
  expect(await failure({ url }, "550@example.com")).toEqual([expect.stringContaining("recipient (550)"), false]);
  expect(await failure({ url: urlWith("hidden") })).toEqual([
    "The mail server 127.0.0.1 refused the user name or the password (535).",
    false,
  ]);
  expect(await failure({ url: url.replace("smtp:", "smtps:") })).toEqual([
    expect.stringContaining("could not be reached"),
    true,
  ]);
});

test.each([
  [undefined, "COMPSET_SMTP_URL"],
  ["mail.test:587", "must read smtp://"],
  ["smtp://me:12/hidden@mail.test", "percent-escaped"],
  ["smtp://me:100%@mail.test", "percent-escaped"],
  ["smtp://me:%ff@mail.test", "percent-escaped"],
  ["smtp://me:hidden@mail.test", "COMPSET_MAIL_FROM"],
])("the setting %s is explained before anything is sent", async (url, advice) => {
  await expect(through({ url }).invite("desk@example.com")).rejects.toMatchObject({
    message: expect.stringContaining(advice),
    mayPass: false,
  });
});

test("the embedded service mails a run's news", async () => {
  const [{ url, received }, rival] = await Promise.all([startMailServer(), site(shop())]);
  const { client, close } = await startTestService({ smtp: { url }, allowHosts: ["127.0.0.1"] });
  onTestFinished(close);
  const alerts = [{ type: "email", address: "desk@example.com" }];
  const saved = await client.post("/v1/watches", { name: "w", rivals: [rival.url], delayMs: 0, paused: true, alerts });
  expect(saved.alerts[0].warning).toBeUndefined();
  await runWatch(client, "w");
  rival.routes["/mug"] = product("mug", 12);
  expect((await runWatch(client, "w")).run.alerts).toMatchObject([{ state: "delivered" }]);
  expect(received).toMatchObject([
    { from: "alerts@example.com", raw: expect.stringContaining("Subject: Compset: w: 1 price change") },
  ]);
});
