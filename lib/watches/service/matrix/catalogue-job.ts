import { InputError } from "../../../core/errors.ts";
import { draftFolder } from "../../../markets/service/drafts.ts";
import type { JobKind } from "../../../platform/jobs/run-job.ts";
import { findWatch, noSuchWatch, type WatchRef } from "../records.ts";
import { CATALOGUE_JOB, saveCatalogue } from "./catalogue.ts";
import { readCatalogueFile } from "./read-catalogue.ts";
import type { CatalogueUpload } from "./schemas.ts";

export const catalogueJob: JobKind<CatalogueUpload & { watch: WatchRef }> = {
  kind: CATALOGUE_JOB,
  async step({ input }, platform) {
    const { uploads, clock } = platform;
    const { watch, draft, file, encoding } = input;
    const [blob] = await uploads.list(draftFolder(draft));
    if (!blob) throw new InputError("This file has not been uploaded. Send it to its address first.", { file });
    const source = { name: file, encoding, open: () => uploads.stream(blob.key, blob.version) };
    const read = await readCatalogueFile(source, input, clock.now());
    if (!(await findWatch(platform, watch))) throw noSuchWatch(watch.name);
    return { result: await saveCatalogue(platform, watch, read) };
  },
};
