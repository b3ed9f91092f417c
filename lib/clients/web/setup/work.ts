import type { Draft } from "../../../markets/draft/schema.ts";
import type { FeatureDefinition, MarketDefinition } from "../../../markets/market-file/definition.ts";
import { session } from "../session.ts";
import { createStore } from "../store.ts";
import type { PileEntry } from "./pile.tsx";

/** All that a user has chosen and typed for one upload. It lasts until the market is built, or the tab is closed. */
export interface Work {
  pile: PileEntry[];
  /** The settings that the files are read with: each file's encoding, and the answers to questions. */
  set?: Record<string, string>;
  /** The market's name as typed, for a new one. */
  name?: string;
  draft?: Draft;
  /** The settings before any edit. Against them the edits are known, and can be carried over to newer ones. */
  proposed?: MarketDefinition;
  edited?: MarketDefinition;
  /** Features that are unticked, as they were last set. */
  setAside?: Record<string, FeatureDefinition>;
  /** The newest upload that the user knows of. Someone else's later one is never overwritten. */
  knownUpload?: string;
  /** The version whose settings the work began on. */
  version?: string;
}

const KEY = "compset.setup";
const NOTHING: Work = { pile: [] };
const stored = (): Record<string, Work> => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
const works = createStore(stored());

session.subscribe(() => works.set(stored()));

function save(all: Record<string, Work>): void {
  works.set(all);
  try {
    sessionStorage.setItem(
      KEY,
      JSON.stringify(all, (_, value) => (value instanceof File ? undefined : value)),
    );
  } catch {
    // A draft too large for the storage still lasts until a reload.
  }
}

export interface WorkHandle {
  work: Work;
  /** For a callback that outlasts its render. */
  latest(): Work;
  update(part: Partial<Work>): void;
  discard(): void;
}

/** The work that was begun on a market must not come back on a later one of its name. */
export const discardWorkOn = (market: string): void =>
  save(Object.fromEntries(Object.entries(works.get()).filter(([key]) => !key.startsWith(`${market}/`))));

export const workUnder = (key: string): Work => works.get()[key] ?? NOTHING;

export function useWork(key: string): WorkHandle {
  return {
    work: works.use()[key] ?? NOTHING,
    latest: () => workUnder(key),
    update: (part) => save({ ...works.get(), [key]: { ...workUnder(key), ...part } }),
    discard: () => save(Object.fromEntries(Object.entries(works.get()).filter(([other]) => other !== key))),
  };
}
