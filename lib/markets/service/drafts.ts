import { JOB_RETENTION_MS } from "../../platform/jobs/sweep-jobs.ts";
import type { Platform } from "../../platform/platform.ts";

export const DRAFT_JOB = "draft";

export interface DraftInput {
  id: string;
  /** The files' own names, which the draft will use. */
  items: string;
  reviews?: string;
  market?: string;
}

export const draftFolder = (id: string): string => `drafts/${id}/`;
export const draftKey = (id: string, role: "items" | "reviews"): string => `${draftFolder(id)}${role}`;

export async function sweepDrafts({ uploads, clock }: Platform): Promise<void> {
  const old = (await uploads.list("drafts/")).filter(({ modifiedAt }) => clock.now() - modifiedAt > JOB_RETENTION_MS);
  await uploads.remove(old.map(({ key }) => key));
}
