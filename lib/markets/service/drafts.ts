import { JOB_RETENTION_MS } from "../../platform/jobs/sweep-jobs.ts";
import type { Platform } from "../../platform/platform.ts";
import type { FileEntry } from "../market-file/files.ts";
import type { Encoding } from "../tables/encodings.ts";
import type { InputFiles } from "./market-record.ts";

export const DRAFT_JOB = "draft";

/** The files go by their own names, which the draft will use. They were sent for the draft, or a market has them. */
export type DraftInput = { set?: Record<string, string> } & (
  | { id: string; files?: string[]; items?: string; reviews?: string; market?: string; encoding?: Encoding }
  | { market: string; files: FileEntry[]; stored: InputFiles[] }
);

export const draftFolder = (id: string): string => `drafts/${id}/`;
export const draftKey = (id: string, slot: string | number): string => `${draftFolder(id)}${slot}`;

export async function sweepDrafts({ uploads, clock }: Platform): Promise<void> {
  const old = (await uploads.list("drafts/")).filter(({ modifiedAt }) => clock.now() - modifiedAt > JOB_RETENTION_MS);
  await uploads.remove(old.map(({ key }) => key));
}
