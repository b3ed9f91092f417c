import type { Command } from "commander";
import { addAdviceCommands } from "./advice.ts";
import { addBrowseCommands } from "./browse.ts";
import { addExportCommands } from "./export.ts";
import { addNotARivalCommand } from "./not-a-rival.ts";
import { addTopCommand } from "./top.ts";
import { addVersusCommand } from "./versus.ts";
import { addWhatIfCommand } from "./what-if.ts";

export function addAnswerCommands(program: Command): void {
  addTopCommand(program);
  addVersusCommand(program);
  addWhatIfCommand(program);
  addAdviceCommands(program);
  addExportCommands(program);
  addNotARivalCommand(program);
  addBrowseCommands(program);
}
