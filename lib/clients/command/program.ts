import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { CompsetError } from "../../core/errors.ts";
import { inPackage } from "../../platform/package-root.ts";
import { ServiceError } from "../api-client/service-error.ts";
import { addAnswerCommands } from "./answers/index.ts";
import { addInitCommand } from "./init.ts";
import { addInsightCommands } from "./insights/index.ts";
import { addJobsCommand } from "./jobs.ts";
import { addMaintenanceCommands } from "./maintenance.ts";
import { addMarketsCommand } from "./markets.ts";
import { addMcpCommand } from "./mcp.ts";
import { addMineCommand } from "./mine.ts";
import { UsageError } from "./options.ts";
import { addServeCommand } from "./serve.ts";
import { addSourceCommands } from "./sources.ts";
import { say } from "./terminal.ts";
import { addUploadCommand } from "./upload.ts";
import { addWatchCommands } from "./watch/index.ts";

const EXIT = { done: 0, failed: 1, wrongCall: 2 };

const COMMANDS = [
  addServeCommand,
  addInitCommand,
  addUploadCommand,
  addSourceCommands,
  addMarketsCommand,
  addAnswerCommands,
  addInsightCommands,
  addMineCommand,
  addWatchCommands,
  addMcpCommand,
  addJobsCommand,
  addMaintenanceCommands,
];

const FOOTER = `
With COMPSET_URL and COMPSET_TOKEN set, commands talk to that service. Without them they use the
embedded one on --data, whether or not \`compset serve\` is running there.`;

export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(inPackage("package.json"), "utf8"));
  const program = new Command("compset")
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help to see how it is called.")
    .addHelpText("after", FOOTER);
  for (const add of COMMANDS) add(program);
  return program;
}

/** Runs the command, and gives its exit status. */
export async function run(args: string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? EXIT.done);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.wrongCall;
    const isForUsers = [CompsetError, ServiceError, UsageError].some((kind) => error instanceof kind);
    const { message, stack, code } = error as NodeJS.ErrnoException;
    say(`error: ${isForUsers || code ? message : stack}`);
    return error instanceof UsageError ? EXIT.wrongCall : EXIT.failed;
  }
}
