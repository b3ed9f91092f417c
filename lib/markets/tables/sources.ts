import { createReadStream } from "node:fs";
import { InputError } from "../../core/errors.ts";
import type { TableSource } from "./types.ts";

const REASONS = new Map([
  ["ENOENT", "there is no such file"],
  ["ENOTDIR", "there is no such file"],
  ["EISDIR", "this is a folder, not a file"],
  ["EACCES", "you have no permission to read this file"],
]);

export function fileSource(path: string, name: string = path): TableSource {
  return {
    name,
    async *open() {
      try {
        yield* createReadStream(path);
      } catch (cause) {
        const reason = REASONS.get((cause as NodeJS.ErrnoException).code ?? "");
        throw reason ? new InputError(reason, { file: name }, { cause }) : cause;
      }
    },
  };
}

export function memorySource(name: string, content: Uint8Array | string): TableSource {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return {
    name,
    async *open() {
      yield bytes;
    },
  };
}
