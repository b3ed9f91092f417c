import { type Command, type CommandOptions, InvalidArgumentError, Option } from "commander";
import { ENCODINGS } from "../../markets/tables/encodings.ts";

export const SERVE_PORT = 4150;

/** A wrong call: the command ends with status 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

/** Parses an option that may be given several times. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const number = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export interface EmbeddedOptions {
  data: string;
  allowHost?: string[];
}

export interface ServiceOptions extends EmbeddedOptions {
  json?: boolean;
}

export const DEFAULT_DATA_FOLDER = ".compset";

export function withDataOption(command: Command): Command {
  return command.option("--data <folder>", "the embedded service's data folder", DEFAULT_DATA_FOLDER);
}

export function withEmbeddedOptions(command: Command): Command {
  return withDataOption(command).option(
    "--allow-host <host>",
    "let the crawler and alerts reach this private host (repeatable)",
    repeatable,
  );
}

/** Adds a command that talks to the service, with the options of ServiceOptions. */
export function serviceCommand(parent: Command, usage: string, description: string, options?: CommandOptions): Command {
  return withEmbeddedOptions(parent.command(usage, options).description(description).option("--json", "print JSON"));
}

export const encodingOption = (): Option =>
  new Option("--encoding <name>", "how text files that are not UTF-8 are encoded").choices(ENCODINGS);

/** Collects `--set KEY=VALUE` into one object. */
export const setOption = (description: string): Option =>
  new Option("--set <key=value>", description).argParser((text, earlier: Record<string, string> | undefined) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!key) throw new InvalidArgumentError("Write a key and a value, such as reviews.item=hotel.");
    return { ...earlier, [key.trim()]: value.trim() };
  });
