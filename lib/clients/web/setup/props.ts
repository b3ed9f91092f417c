import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import type { ByRole } from "./market-file.ts";

export interface SetupProps {
  /** The market that gets new data. Without it, a market is started. */
  market?: string;
  /** The settings that it is served with. */
  base?: MarketDefinition;
}

export interface Chosen {
  files: ByRole<File>;
  setFiles(files: ByRole<File>): void;
}
