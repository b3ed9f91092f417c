import { createHash } from "node:crypto";
import { type Email, MailError } from "./email.ts";

export interface SmtpSettings {
  /** `smtp://user:password@host:587`, or `smtps://` for TLS from the first byte. */
  url?: string;
  /** Without it, the user's name, if that is an address. */
  from?: string;
}

/** For each step of the exchange. A test alert must end within the API's 29 seconds. */
const STEP_MS = 8_000;

const CAUSES = new Map([
  ["EAUTH", "refused the user name or the password"],
  ["EENVELOPE", "refused the sender or the recipient"],
  ["EMESSAGE", "refused the message"],
  ["ETLS", "offers no working TLS"],
  ["ETIMEDOUT", "did not answer in time"],
  ["EDNS", "has no address in the DNS"],
]);

const notSetUp = (message: string): MailError => new MailError(message, { mayPass: false });

function unescaped(text = ""): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

function readSmtpSettings({ url: given, from }: SmtpSettings) {
  if (!given) throw notSetUp("E-mail needs a mail server. Start the service with COMPSET_SMTP_URL set.");
  const url = URL.parse(given.trim());
  const [user, pass] = [url?.username, url?.password].map(unescaped);
  if (
    !url?.hostname ||
    !/^smtps?:$/.test(url.protocol) ||
    url.pathname.length > 1 ||
    url.search ||
    url.hash ||
    user === undefined ||
    pass === undefined
  ) {
    throw notSetUp(
      "The SMTP URL must read smtp://user:password@host:port, with any / ? # or % in the password percent-escaped.",
    );
  }
  const sender = from || (user.includes("@") ? user : undefined);
  if (!sender) throw notSetUp("E-mail needs a sender's address. Set COMPSET_MAIL_FROM, or on AWS mailFrom.");
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const secure = url.protocol === "smtps:" || url.port === "465";
  // A password crosses a network under TLS alone. A relay on this machine seldom has a certificate for its name.
  const isLocal = ["localhost", "127.0.0.1", "::1"].includes(host);
  const server = {
    host,
    port: Number(url.port) || (secure ? 465 : 587),
    secure,
    auth: user ? { user, pass } : undefined,
    requireTLS: !isLocal && user !== "",
    ignoreTLS: isLocal,
  };
  return { server, from: sender };
}

function explain(error: unknown, host: string): MailError {
  const { code = "", responseCode } = error as { code?: string; responseCode?: number };
  const cause =
    CAUSES.get(code) ??
    (responseCode ? "refused the connection" : "could not be reached, or its certificate is not trusted");
  const status = responseCode ? ` (${responseCode})` : "";
  return new MailError(`The mail server ${host} ${cause}${status}.`, { mayPass: (responseCode ?? 0) < 500 });
}

/** The server is the operator's own choice and no user's, so the address guard does not apply. */
export function smtpEmail(settings: () => Promise<SmtpSettings>): Email {
  return {
    async invite() {
      readSmtpSettings(await settings());
    },

    async send(to, { id, subject, text, document }) {
      const { server, from } = readSmtpSettings(await settings());
      const { createTransport } = await import("nodemailer");
      const domain = /@([\w.-]+)>?\s*$/.exec(from)?.[1] ?? "compset.invalid";
      const waits = {
        dnsTimeout: STEP_MS,
        connectionTimeout: STEP_MS,
        greetingTimeout: STEP_MS,
        socketTimeout: 2 * STEP_MS,
      };
      const digest = createHash("sha256").update(`${id} ${to}`).digest("hex").slice(0, 32);
      const mail = {
        from,
        to,
        subject,
        text,
        // The same at every attempt, so that a mailbox can drop a repeat.
        messageId: `<${digest}@${domain}>`,
        headers: { "auto-submitted": "auto-generated" },
        attachments: document && [
          { filename: document.name, content: document.html, contentType: "text/html; charset=utf-8" },
        ],
      };
      // Without a name the greeting is `EHLO [127.0.0.1]`, which Google's relay refuses.
      await createTransport({ ...server, ...waits, name: domain })
        .sendMail(mail)
        .catch((error) => Promise.reject(explain(error, server.host)));
    },

    forgetOthers: async () => {},
  };
}
