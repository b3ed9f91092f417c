import { capital } from "../../../core/wording.ts";
import { ServiceError } from "../../api-client/service-error.ts";

/** Members of the API whose own names would mean little beside a form. */
const FIELD_NAMES: Record<string, string> = {
  mine: "your site",
  rivals: "rival",
  alerts: "alert",
  every: "how often",
  delayMs: "pause between pages",
  maxPages: "most pages",
  maxDepth: "most links deep",
  maxMinutes: "most minutes",
  url: "URL",
  k: "number of rivals",
  km: "distance",
};

/** `["rivals", 0]` gives "Rival 1". */
const fieldName = (path: (string | number)[]): string =>
  capital(
    path
      .map((part) =>
        typeof part === "number"
          ? part + 1
          : (FIELD_NAMES[part] ?? part.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)),
      )
      .join(" "),
  );

/** Other words for an error, where the service's own are for programmers. */
export function inPlainWords(error: Error): string | undefined {
  if (!(error instanceof ServiceError)) return undefined;
  const { status, fields } = error.problem;
  if (status === 0) return "Compset cannot be reached. Check that it is running, and that you are online.";
  return fields
    ?.map(({ path, message }) => (path.length > 0 ? `${fieldName(path)}: ${message}` : capital(message)))
    .join(". ");
}
