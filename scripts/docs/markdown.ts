export const GENERATED = "<!-- Made from the code by `npm run docs`. Do not edit. -->";

/** Outside code spans, a word in angle brackets would be taken for a tag. */
const cell = (text: string): string =>
  text.replaceAll("|", "\\|").replace(/`[^`]*`|[<*]/g, (found) => (found.length === 1 ? `\\${found}` : found));

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map(cell).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

export const page = (parts: readonly (string | false)[]): string => `${parts.filter(Boolean).join("\n\n")}\n`;
