import type { Email } from "../email/email.ts";
import { smtpEmail } from "../email/smtp-email.ts";
import { guardedNetwork } from "../network/network.ts";
import type { Platform } from "../platform.ts";
import { environment } from "./client-config.ts";
import { lambdaCall } from "./lambda-call.ts";
import { awsReadingPlatform } from "./reading-platform.ts";
import { s3Links } from "./s3-links.ts";
import { s3Client, s3Store } from "./s3-store.ts";
import { secretText } from "./secrets.ts";
import { snsEmail } from "./sns-email.ts";
import { sqsQueues } from "./sqs-queues.ts";

function awsEmail(): Email {
  const { COMPSET_SMTP_SECRET: secret, COMPSET_MAIL_FROM: from } = environment;
  if (!secret) return snsEmail(environment.COMPSET_EMAIL_TOPICS, environment.COMPSET_EMAIL_KEY);
  const readUrl = secretText(secret);
  return smtpEmail(async () => ({ url: await readUrl(), from }));
}

export function awsPlatform(): Platform {
  const s3 = s3Client();
  const buckets = { uploads: environment.COMPSET_UPLOADS_BUCKET, data: environment.COMPSET_DATA_BUCKET };
  const reading = awsReadingPlatform();
  return {
    ...reading,
    uploads: s3Store(s3, buckets.uploads),
    links: s3Links(s3, buckets),
    queues: sqsQueues(JSON.parse(environment.COMPSET_QUEUE_URLS)),
    network: guardedNetwork(reading.settings.allowHosts),
    email: awsEmail(),
    render: lambdaCall(environment.COMPSET_RENDER_FUNCTION),
  };
}
