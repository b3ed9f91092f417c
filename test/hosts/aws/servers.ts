import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isolated, listen, OWNER, REGION } from "./tools.ts";

export const MINIO_EVENTS_ARN = `arn:minio:sqs:${REGION}:events:webhook`;

async function start(command: string, argsFor: (port: number) => string[], env, healthPath: string) {
  const { port, url, close: freePort } = await listen();
  await freePort();
  const child = spawn(command, argsFor(port), { env, stdio: ["ignore", "ignore", "pipe"] });
  let lastWords = "";
  child.stderr.on("data", (chunk) => {
    lastWords = `${lastWords}${chunk}`.slice(-2000);
  });
  await once(child, "spawn").catch((cause) => {
    throw new Error(`${command} must be on the PATH. See docs/contributing.md.`, { cause });
  });
  const ended = once(child, "exit");
  while (!(await fetch(url + healthPath).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`${command} did not start: ${lastWords}`);
    await sleep(200);
  }
  return {
    url,
    async close() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}

export function startMinio(folder: string, eventsUrl: string) {
  const env = {
    ...isolated(folder),
    MINIO_ROOT_USER: OWNER.accessKeyId,
    MINIO_ROOT_PASSWORD: OWNER.secretAccessKey,
    MINIO_SITE_REGION: REGION,
    MINIO_BROWSER: "off",
    MINIO_NOTIFY_WEBHOOK_ENABLE_events: "on",
    MINIO_NOTIFY_WEBHOOK_ENDPOINT_events: eventsUrl,
  };
  const argsFor = (port) => ["server", "--quiet", "--address", `127.0.0.1:${port}`, join(folder, "minio")];
  return start("minio", argsFor, env, "/minio/health/cluster");
}

export const startMoto = (folder: string) =>
  start("moto_server", (port) => ["--host", "127.0.0.1", "--port", String(port)], isolated(folder), "/moto-api/");
