import { InputError } from "../../core/errors.ts";
import type { JobKind } from "../../platform/jobs/run-job.ts";
import type { Platform } from "../../platform/platform.ts";
import { draftMarket } from "../draft/index.ts";
import { DRAFT_JOB, type DraftInput, draftFolder, draftKey } from "./drafts.ts";
import { keptFolders, openStored } from "./stored-files.ts";

async function sourcesOf(platform: Platform, input: DraftInput) {
  const { uploads } = platform;
  if ("stored" in input) {
    const folders = await keptFolders(platform, input.market, input.stored);
    return input.files.map(({ file, encoding }) => ({ ...openStored(platform, folders, file), encoding }));
  }
  const { id, files, items, reviews, encoding } = input;
  const blobs = await uploads.list(draftFolder(id));
  return Object.entries(files ?? { items, reviews }).flatMap(([slot, name]) => {
    if (name === undefined) return [];
    const blob = blobs.find(({ key }) => key === draftKey(id, slot));
    if (!blob) throw new InputError("This file has not been uploaded. Send it to its address first.", { file: name });
    return [{ name, encoding, open: () => uploads.stream(blob.key, blob.version) }];
  });
}

export const draftJob: JobKind<DraftInput> = {
  kind: DRAFT_JOB,
  async step({ input }, platform) {
    const { market, set } = input;
    return { result: await draftMarket({ files: await sourcesOf(platform, input), market, set }) };
  },
};
