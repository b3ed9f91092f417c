import stringWidth from "string-width";
import { timeLeft } from "../../core/time-left.ts";
import { percent } from "../../core/wording.ts";
import { downloadProgress } from "../../platform/model/pretrained-files.ts";

/** Users' and rivals' text must not steer the terminal. These are the control and direction characters, but for a new line. */
const STEERING = /(?!\n)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

export const plain = (text: string): string => text.replace(STEERING, " ");

/** JSON.stringify lets most of them through. Escaped, they parse to the same text. */
export const inertJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(
    STEERING,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Prints a result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** Prints a message, on standard error. */
export function say(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

/** Prints a result as JSON if `--json` was given, and else as `render` words it. */
export function printResult<Result>(
  options: { json?: boolean },
  result: Result,
  render: (result: Result) => string,
): void {
  if (options.json) process.stdout.write(`${inertJson(result, 2)}\n`);
  else print(render(result));
}

export interface TextColumn<Row> {
  title: string;
  cell(row: Row, index: number): string | number | undefined;
  align?: "right";
  /** Longer cells end in an ellipsis. */
  width?: number;
}

export function shorten(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (stringWidth(characters.join("")) > width - 1) characters.pop();
  return `${characters.join("").trimEnd()}…`;
}

export function table<Row>(rows: readonly Row[], columns: readonly TextColumn<Row>[]): string {
  const text = (value: string | number | undefined): string => plain(String(value ?? "")).replace(/\s+/g, " ");
  const lines = [
    columns.map(({ title }) => text(title)),
    ...rows.map((row, index) => columns.map(({ cell, width }) => shorten(text(cell(row, index)), width ?? Infinity))),
  ];
  const widths = columns.map((_, at) => lines.reduce((widest, line) => Math.max(widest, stringWidth(line[at])), 0));
  const padded = (cell: string, at: number): string => {
    const gap = " ".repeat(widths[at] - stringWidth(cell));
    return columns[at].align === "right" ? gap + cell : cell + gap;
  };
  return lines.map((line) => line.map(padded).join("  ").trimEnd()).join("\n");
}

export interface Progress {
  show(label: string, fraction: number): void;
  end(): void;
}

const BAR_WIDTH = 24;
const DOWNLOADING = "Downloading the language model, once (480 MB)";

/** A bar on a terminal. Elsewhere, a line for each new label. */
function progressBar(): Progress {
  const { stderr } = process;
  let lastLabel = "";
  const remaining = timeLeft();
  return {
    show(label, fraction) {
      if (label !== DOWNLOADING && downloadProgress() !== undefined) return;
      if (stderr.isTTY) {
        const filled = Math.round(Math.min(fraction, 1) * BAR_WIDTH);
        const line = `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${percent(fraction).padStart(4)} ${label} ${remaining(label, fraction)}`;
        stderr.write(`\r${shorten(plain(line), (stderr.columns || 80) - 1)}\x1b[K`);
      } else if (label !== lastLabel) {
        say(label);
      }
      lastLabel = label;
    },
    end() {
      if (stderr.isTTY && lastLabel) stderr.write("\r\x1b[K");
    },
  };
}

/** Shows the model's download whenever one runs, in place of any other bar. */
export function showDownloads(): void {
  let bar: Progress | undefined;
  setInterval(() => {
    const fraction = downloadProgress();
    if (fraction === undefined) bar?.end();
    bar = fraction === undefined ? undefined : (bar ?? progressBar());
    bar?.show(DOWNLOADING, fraction ?? 0);
  }, 300).unref();
}

/** Runs work under a progress bar, which is cleared however the work ends. */
export async function withProgress<Result>(work: (progress: Progress) => Promise<Result>): Promise<Result> {
  const progress = progressBar();
  try {
    return await work(progress);
  } finally {
    progress.end();
  }
}
