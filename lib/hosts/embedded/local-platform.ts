import { Agent } from "node:http";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { dynamoRecords } from "../../platform/dynamo-records.ts";
import { type SmtpSettings, smtpEmail } from "../../platform/email/smtp-email.ts";
import { guardedNetwork } from "../../platform/network/network.ts";
import { type Platform, systemClock, systemRandom } from "../../platform/platform.ts";
import { QUEUE_NAMES } from "../../platform/queues.ts";
import { type Environment, readSettings } from "../../platform/settings.ts";
import type { FolderLayout } from "./data-folder.ts";
import { whileThereIsRoom } from "./disk.ts";
import { folderStore } from "./folder-store.ts";
import { invoker } from "./invoker.ts";
import { signedLinks } from "./signed-links.ts";

export const TABLE_NAME = "compset";

/** All that a process needs to join the embedded service. */
export interface LocalSetup {
  /** Where it listens. */
  url: string;
  environment: Environment;
  socketPath: string;
  unfinished: string;
  reserve: string;
  linkKey: string;
  smtp: SmtpSettings;
}

export function localEnvironment(
  layout: FolderLayout,
  settings: { url: string; allowHosts: string[]; quietSeconds: number },
): Environment {
  return {
    COMPSET_TABLE: TABLE_NAME,
    COMPSET_DATA_BUCKET: layout.data,
    COMPSET_UPLOADS_BUCKET: layout.uploads,
    COMPSET_QUEUE_URLS: JSON.stringify(Object.fromEntries(QUEUE_NAMES.map((name) => [name, layout.queues]))),
    COMPSET_TOKEN_SECRETS: JSON.stringify({ admin: layout.secrets, read: layout.secrets }),
    COMPSET_EMAIL_TOPICS: "",
    COMPSET_EMAIL_KEY: "",
    COMPSET_SMTP_SECRET: "",
    COMPSET_MAIL_FROM: "",
    COMPSET_RENDER_FUNCTION: "render",
    COMPSET_PUBLIC_URL: settings.url,
    COMPSET_ALLOW_HOSTS: settings.allowHosts.join(","),
    COMPSET_QUIET_SECONDS: String(settings.quietSeconds),
    COMPSET_JWT_ADMIN: "",
    COMPSET_ORIGIN_KEY: "",
  };
}

/** Every setting is given, so that the SDK looks for nothing in the user's AWS profile or on the network. */
export function localDynamoClient(socketPath: string): DynamoDBClient {
  process.env.AWS_EC2_METADATA_DISABLED = "true";
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  return new DynamoDBClient({
    endpoint: "http://localhost",
    region: "us-east-1",
    credentials: { accessKeyId: "local", secretAccessKey: "local" },
    defaultsMode: "standard",
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    requestHandler: { httpAgent: new Agent({ keepAlive: true, ...{ socketPath } }) },
  });
}

/** The platform of one process. Queues and the log belong to the process that holds the folder. */
export function localPlatform(setup: LocalSetup, shared: Pick<Platform, "queues" | "log" | "tokens">): Platform {
  const { environment, socketPath, unfinished, reserve, linkKey } = setup;
  const settings = readSettings(environment);
  const platform: Platform = {
    ...shared,
    records: whileThereIsRoom(dynamoRecords(localDynamoClient(socketPath), environment.COMPSET_TABLE), reserve),
    data: folderStore(environment.COMPSET_DATA_BUCKET, unfinished),
    uploads: folderStore(environment.COMPSET_UPLOADS_BUCKET, unfinished),
    links: signedLinks(setup.url, linkKey, systemClock),
    network: guardedNetwork(settings.allowHosts),
    email: smtpEmail(async () => setup.smtp),
    settings,
    clock: systemClock,
    random: systemRandom,
    // The page's own code runs in Chromium's processes, so the function needs none to itself.
    render: (event) => invoke("render", event),
  };
  const invoke = invoker(platform);
  return platform;
}
