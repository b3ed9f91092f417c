import { rm } from "node:fs/promises";
import type { ClassicLevel } from "classic-level";
import type { HttpReply } from "../../api/replies.ts";
import type { SmtpSettings } from "../../platform/email/smtp-email.ts";
import { inPackage } from "../../platform/package-root.ts";
import type { Platform, Role } from "../../platform/platform.ts";
import { FUNCTION_NAMES, FUNCTIONS, UPLOAD_EVENTS } from "../topology/functions.ts";
import { type FolderLayout, type Owner, writePrivateJson } from "./data-folder.ts";
import { startDatabase } from "./database.ts";
import { keepReserve } from "./disk.ts";
import { startDispatcher } from "./dispatcher.ts";
import { objectCreatedEvent } from "./events.ts";
import { fileLog } from "./file-log.ts";
import { folderStore } from "./folder-store.ts";
import { DRAIN_MS, listen } from "./front-door.ts";
import type { Api } from "./gateway.ts";
import { type Invoke, invoker } from "./invoker.ts";
import { localEnvironment, localPlatform } from "./local-platform.ts";
import { MessageStore } from "./message-store.ts";
import { ensureSecrets, newSecret } from "./secrets.ts";
import { repeat, startSchedules, watchSyncedFiles } from "./timers.ts";
import { WorkerPool } from "./worker-pool.ts";

/** Copying on one machine has no long gaps, so this is far shorter than on AWS. */
const QUIET_SECONDS = 5;
/** Quick requests take turns on the first worker. A slow one keeps its worker to itself, and a spare stands ready. */
const FOR_REQUESTS = {
  warm: FUNCTION_NAMES.filter((name) => "http" in FUNCTIONS[name].trigger),
  kept: 2,
  patienceMs: 100,
  most: 16,
};
const FOR_QUEUES = { keepBelowMb: 500 };

export interface ServiceOptions {
  port?: number;
  /** Where alerts link to, in the place of its own URL. */
  publicUrl?: string;
  /** In the place of the folder's own. */
  tokens?: Partial<Record<Role, string>>;
  allowHosts?: string[];
  /** Whether it runs until it is stopped. Only then does it start watches that are due. */
  stays?: boolean;
  quietSeconds?: number;
  webFolder?: string;
  /** For a request, in the place of AWS's limit. */
  timeoutSeconds?: number;
  /** In the place of COMPSET_SMTP_URL and COMPSET_MAIL_FROM. */
  smtp?: SmtpSettings;
}

export interface Service {
  url: string;
  /** An admin token that may be shown: never one that the user supplied. */
  token: string;
  platform: Platform;
  invoke: Invoke;
  messages: MessageStore;
  close(): Promise<void>;
}

type Closer = () => Promise<unknown>;

async function assemble(
  layout: FolderLayout,
  lock: ClassicLevel,
  options: ServiceOptions,
  onClose: (close: Closer) => void,
) {
  const {
    port = 0,
    allowHosts = [],
    stays = false,
    quietSeconds = QUIET_SECONDS,
    webFolder = inPackage("dist", "web"),
    smtp = { url: process.env.COMPSET_SMTP_URL, from: process.env.COMPSET_MAIL_FROM },
  } = options;
  const log = fileLog(layout.log);
  onClose(log.close);
  const database = await startDatabase({ records: layout.records, socket: layout.unfinished });
  onClose(database.close);
  const messages = await MessageStore.open(lock, log);
  const { linkKey, admin, read } = await ensureSecrets(layout);
  const token = options.tokens?.admin ? newSecret() : admin;
  const tokens: { role: Role; token: string }[] = [
    { role: "admin", token },
    { role: "admin", token: options.tokens?.admin ?? admin },
    { role: "read", token: options.tokens?.read ?? read },
  ];

  const frontDoor = await listen(port, log);
  const { url } = frontDoor;
  const environment = localEnvironment(layout, { url: options.publicUrl ?? url, allowHosts, quietSeconds });
  const { unfinished, reserve } = layout;
  const setup = { url, environment, socketPath: database.socketPath, unfinished, reserve, linkKey, smtp };
  const platform = localPlatform(setup, {
    queues: {
      send: (queue, bodies, sending) => messages.send(queue, bodies, sending?.delaySeconds),
      retryIn: async () => {},
    },
    tokens: { current: async () => tokens },
    log,
  });
  const invoke = invoker(platform);

  // A command's own service answers in its own process, since starting a worker takes as long as the command.
  const requests = stays ? new WorkerPool({ ...setup, tokens }, log, FOR_REQUESTS) : undefined;
  const api: Api = {
    async invoke(name, event, cutOff) {
      if (!requests) return invoke(name, event);
      return (await requests.invoke<HttpReply>({ name, event, queues: platform.queues, kind: event.routeKey, cutOff }))
        .result;
    },
    timeoutSeconds: options.timeoutSeconds,
  };
  onClose(async () => {
    const timer = setTimeout(() => requests?.stop(), DRAIN_MS);
    await frontDoor.close();
    clearTimeout(timer);
    await requests?.stop();
  });

  const uploads = folderStore(layout.uploads, unfinished);
  const onUploaded = async (key: string, size: number): Promise<void> => {
    if (!UPLOAD_EVENTS.prefixes.some((prefix) => key.startsWith(prefix))) return;
    await messages.send(UPLOAD_EVENTS.queue, [objectCreatedEvent(key, size)]);
  };
  const background = [
    startDispatcher(messages, new WorkerPool(setup, log, FOR_QUEUES), log),
    watchSyncedFiles(uploads, log, onUploaded),
    repeat(60_000, log, () => keepReserve(reserve)),
    ...startSchedules(stays ? FUNCTION_NAMES : ["housekeeper"], invoke, log),
  ];
  for (const { stop } of background) onClose(stop);

  frontDoor.open({ api, buckets: { uploads, data: platform.data, linkKey, onUploaded }, webFolder });
  await writePrivateJson(layout.owner, { url, token, pid: process.pid, stays } satisfies Owner);
  onClose(() => rm(layout.owner, { force: true }));
  return { url, token, platform, invoke, messages };
}

/** Runs all of Compset on a data folder whose lock the caller has taken. Closing the service releases the lock. */
export async function startService(
  layout: FolderLayout,
  lock: ClassicLevel,
  options: ServiceOptions = {},
): Promise<Service> {
  const closers: Closer[] = [() => lock.close()];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    return { ...(await assemble(layout, lock, options, (closer) => closers.push(closer))), close };
  } catch (error) {
    await close();
    throw error;
  }
}
