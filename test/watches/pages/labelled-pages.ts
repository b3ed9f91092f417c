import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

/** The pages of WCXB's test split, for the evaluations. */
export function loadPages(dataFolder: string) {
  const unzip = (path: string) => gunzipSync(readFileSync(join(dataFolder, "pages/content", path)));
  return unzip("ground-truth.jsonl.gz")
    .toString()
    .trim()
    .split("\n")
    .map((line, at) => {
      const { url, file_id, _internal, ground_truth } = JSON.parse(line);
      const half = at % 2 === 0 ? "tuning half" : "held-out half";
      return {
        url: url || "https://unnamed.test/",
        half,
        type: _internal.page_type.primary,
        truth: ground_truth.main_content ?? "",
        bytes: unzip(`html/${file_id}.html.gz`),
      };
    });
}
