import { shorten as cut } from "../../core/wording.ts";
import { detach } from "../tables/index.ts";
import { MAX_EXAMPLE_LENGTH } from "./limits.ts";

export function shorten(text: string, length: number = MAX_EXAMPLE_LENGTH): string {
  const line = text.slice(0, 2 * length).replace(/\s+/g, " ");
  return detach(cut(line, length));
}

/** What is left of a text when letter case, spacing and the shape of apostrophes are set aside. */
export const looseText = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\u200b]+/g, "")
    .replace(/[‘’]/g, "'");
