import { once } from "node:events";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

export const PASSWORD = "made/up p@ss";

/** A real SMTP server on loopback. It refuses a recipient whose name is a status, such as 550@example.com. */
export async function startMailServer() {
  const received = [];
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _, done) =>
      done(password === PASSWORD ? null : new Error(`No: ${password}`), { user: username }),
    onRcptTo({ address }, _, done) {
      const responseCode = Number.parseInt(address, 10);
      done(responseCode ? Object.assign(new Error("Not here"), { responseCode }) : null);
    },
    async onData(stream, { envelope, hostNameAppearsAs }, done) {
      received.push({
        greeting: hostNameAppearsAs,
        from: envelope.mailFrom.address,
        to: envelope.rcptTo.map(({ address }) => address),
        raw: await text(stream),
      });
      done();
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const urlWith = (password: string) =>
    `smtp://alerts@example.com:${encodeURIComponent(password)}@127.0.0.1:${server.server.address().port}`;
  return { received, urlWith, url: urlWith(PASSWORD) };
}
