import type { Command } from "commander";
import { addComparisonCommands } from "./comparisons.ts";
import { addMatrixCommands } from "./matrix.ts";
import { addPickCommand } from "./picks.ts";
import { addRunCommands } from "./runs.ts";
import { addSettingCommands } from "./settings.ts";

export function addWatchCommands(program: Command): void {
  const watch = program.command("watch").description("watch rivals' web sites, and report what changes");
  addSettingCommands(watch);
  addRunCommands(watch);
  addMatrixCommands(watch);
  addPickCommand(watch);
  addComparisonCommands(program, watch);
}
