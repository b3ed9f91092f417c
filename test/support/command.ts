import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { inPackage } from "../../lib/platform/package-root.ts";

export interface CommandOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** By default the command as built in this checkout. */
  command?: string[];
}

const BUILT = [process.execPath, inPackage("dist", "bin", "compset.js")];

function start(args: string[], { cwd, env, command = BUILT }: CommandOptions) {
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^COMPSET_(?!MODEL_)/.test(name)),
  );
  const child = spawn(command[0], [...command.slice(1), ...args], {
    cwd,
    env: { ...inherited, COMPSET_LOOPBACK_ONLY: "true", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  return { child, stderr: text(child.stderr), status: once(child, "close").then(([code]) => code) };
}

/** Runs the command to its end. */
export async function compset(args: string[], options: CommandOptions = {}) {
  const { child, stderr, status } = start(args, options);
  return { stdout: await text(child.stdout), stderr: await stderr, status: await status };
}

/** Starts `compset serve` on a free port, and waits until it is ready. */
export async function serve(args: string[], options: CommandOptions = {}) {
  const { child, stderr, status } = start(["serve", "--port", "0", ...args], options);
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!url) throw new Error(`serve ended with status ${await status}: ${await stderr}`);
  return {
    url: url as string,
    pid: child.pid,
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return { status: await status, stderr: await stderr };
    },
  };
}
