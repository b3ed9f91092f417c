import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Report } from "../../../watches/service/reports/report.ts";
import type { Client } from "../../api-client/client.ts";

/** Writes a report's pictures into a folder, and gives each page's two paths. */
export async function savePictures(
  client: Client,
  watch: string,
  { run, sites }: Report,
  folder: string,
): Promise<{ url: string; before: string; after: string }[]> {
  const saved = [];
  for (const [at, page] of sites.flatMap(({ pictures }) => pictures).entries()) {
    const save = async (side: "before" | "after"): Promise<string> => {
      const { base64 } = await client.call("GET /v1/watches/{watch}/pictures/{picture}", {
        watch,
        picture: page[side],
      });
      const path = join(folder, `${watch}-run-${run.id}-page-${at + 1}-${side}.jpg`);
      await mkdir(folder, { recursive: true });
      await writeFile(path, Buffer.from(base64, "base64"));
      return path;
    };
    saved.push({ url: page.url, before: await save("before"), after: await save("after") });
  }
  return saved;
}
