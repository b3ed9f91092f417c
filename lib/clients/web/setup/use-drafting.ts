import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { Question } from "../../../markets/draft/schema.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import { entriesOf } from "../../../markets/market-file/files.ts";
import { readOwnFile } from "./market-file.ts";
import { keptSettings, type PileEntry } from "./pile.tsx";
import { carryEdits, onColumnsOf, withNewTables } from "./settings.ts";
import { draftFiles, draftStoredFiles } from "./transfer.ts";
import { useTransfer } from "./use-transfer.tsx";
import type { Work, WorkHandle } from "./work.ts";

export interface Served {
  market: string;
  version: string;
  upload: string;
  definition: MarketDefinition;
}

const filesIn = (pile: readonly PileEntry[]): File[] => pile.flatMap(({ file }) => file ?? []);
const findOwnFile = async (files: File[]) => (await Promise.all(files.map(readOwnFile))).find(Boolean) ?? null;

/** The market file that the user brought, if one is in the pile. */
export function useOwnFile(pile: readonly PileEntry[]) {
  const files = filesIn(pile);
  return useQuery({
    queryKey: ["own market file", files.map(({ name, size, lastModified }) => [name, size, lastModified])],
    queryFn: () => findOwnFile(files),
  });
}

/** Reads the files anew whenever they change, and carries the user's edits over to what that proposes. */
export function useDrafting({ work, latest, update }: WorkHandle, served: Served | undefined, takesFiles: boolean) {
  const drafting = useTransfer(async ({ pile, set }: Work, onStep) => {
    const files = filesIn(pile);
    if (files.length < pile.length || (await findOwnFile(files).catch(() => true))) return;
    if (files.length === 0 && (takesFiles || !served)) return;
    const isStale = () => latest().pile !== pile || latest().set !== set;
    const drafted =
      served && files.length === 0 ? draftStoredFiles(served.market, onStep) : draftFiles(files, set, onStep);
    // The form must not go on offering the settings of files that are no longer in the pile.
    const draft = await drafted.catch((error) => {
      if (!isStale()) update({ draft: undefined });
      throw error;
    });
    if (isStale()) return;
    let proposed = draft.definition;
    if (served) proposed = files.length > 0 ? withNewTables(served.definition, draft) : served.definition;
    const { proposed: before, edited, version, knownUpload } = latest();
    update({
      draft,
      proposed,
      edited: onColumnsOf(draft, carryEdits(before, edited, proposed), proposed),
      ...(served && { version: served.version, knownUpload: version === served.version ? knownUpload : served.upload }),
    });
  });

  function change(part: Partial<Work>): void {
    update({ ...part, ...(part.pile && { set: keptSettings(latest().set, part.pile) }) });
    drafting.start(latest());
  }
  const settle = (key: string, value: string) => change({ set: { ...latest().set, [key]: value } });
  // A market that has answered for a layout is not asked again.
  const isAnswered = ({ key, choices }: Question) =>
    [served?.definition.reviews ?? {}, ...entriesOf(served?.definition.reviews)].some(
      (columns: Record<string, unknown>) =>
        choices.some(({ value }) => value === columns[key.split(".").at(-1) as string]),
    );
  const questions = work.pile.length > 0 ? (work.draft?.questions ?? []).filter((one) => !isAnswered(one)) : [];
  const begin = useEffectEvent(() => {
    const isUntouched = JSON.stringify(work.proposed) === JSON.stringify(work.edited);
    if (served && !work.version) update({ version: served.version, knownUpload: served.upload });
    if (!work.draft || (served && isUntouched && work.version !== served.version)) change({});
  });
  useEffect(() => begin(), []);
  return { ...drafting, change, settle, questions };
}
