import { createHash } from "node:crypto";
import type { BlobStore } from "../../../platform/platform.ts";
import type { Crawl } from "../../pages/crawl.ts";
import type { Changes } from "../../pages/report.ts";
import { jsonFile, watchFolder } from "../files.ts";
import { RETENTION_MS, WATCH_LIMITS } from "../limits.ts";
import type { WatchRef } from "../records.ts";

/** The pictures that one site still needs. All others go when a run is tidied away. */
interface PictureList {
  /** Of its pages as they are now, each of which may become a "before". */
  current: string[];
  /** Those in reports, with the run that showed them. */
  shown: { ids: string[]; run: number; at: number }[];
}

export const PICTURES_FILE = jsonFile<PictureList>({ kind: "list of pictures", version: 1 });

/** The run in which it was taken, and a digest of its bytes. */
export const PICTURE_ID = /^\d{1,9}-[0-9a-f]{20}$/;

export const pictureKey = (watch: WatchRef, id: string): string =>
  `${watchFolder(watch)}${id.replace("-", "/pictures/")}`;

export async function keepPicture(data: BlobStore, watch: WatchRef, run: number, jpeg: Uint8Array): Promise<string> {
  const id = `${run}-${createHash("sha256").update(jpeg).digest("hex").slice(0, 20)}`;
  await data.put(pictureKey(watch, id), jpeg);
  return id;
}

/** The list after a run, or nothing if the site needs no picture. */
export function nextPictures(
  earlier: PictureList | undefined,
  { pages }: Crawl,
  { pictures }: Changes,
  now: { run: number; at: number },
): PictureList | undefined {
  const current = pages.flatMap(({ picture }) => picture ?? []);
  const ids = pictures.flatMap(({ before, after }) => [before, after]);
  const shown = [...(earlier?.shown ?? []), { ...now, ids }].filter(
    ({ ids, run, at }) => ids.length > 0 && run > now.run - WATCH_LIMITS.keptRuns && at >= now.at - RETENTION_MS,
  );
  return current.length + shown.length > 0 ? { current, shown } : undefined;
}

export const idsIn = ({ current, shown }: PictureList): string[] => [...current, ...shown.flatMap(({ ids }) => ids)];
