import type { FunctionName } from "./functions.ts";

/** The stack's output that names a function's log group, such as LogOfTopK. */
export const logOutput = (name: FunctionName): string =>
  `LogOf${name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase())}`;
