import { InputError } from "../../core/errors.ts";
import type { JobKind } from "../../platform/jobs/run-job.ts";
import { draftMarket } from "../draft/index.ts";
import { DRAFT_JOB, type DraftInput, draftFolder, draftKey } from "./drafts.ts";

export const draftJob: JobKind<DraftInput> = {
  kind: DRAFT_JOB,
  async step({ input: { id, items, reviews, market } }, { uploads }) {
    const blobs = await uploads.list(draftFolder(id));
    const source = (role: "items" | "reviews", name: string) => {
      const blob = blobs.find(({ key }) => key === draftKey(id, role));
      if (!blob) throw new InputError("This file has not been uploaded. Send it to its address first.", { file: name });
      return { name, size: blob.size, open: () => uploads.stream(blob.key, blob.version) };
    };
    const draft = await draftMarket({
      items: source("items", items),
      reviews: reviews ? source("reviews", reviews) : undefined,
      market,
    });
    return { result: draft };
  },
};
