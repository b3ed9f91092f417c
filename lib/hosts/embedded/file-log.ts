import { createWriteStream, existsSync, renameSync, statSync, type WriteStream } from "node:fs";
import { dirname } from "node:path";
import type { Log } from "../../platform/platform.ts";
import { hasRoomForFile } from "./disk.ts";

const ROTATE_AT_BYTES = 10 * 2 ** 20;

/** JSON lines in the data folder: the present file, and one before it. */
export function fileLog(file: string): Log & { close(): Promise<void> } {
  // A full disk loses log lines, not the service.
  const openStream = (): WriteStream => createWriteStream(file, { flags: "a", mode: 0o600 }).on("error", () => {});
  let stream = openStream();
  let size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  let room = { isLeft: true, askAt: 0 };

  const write: Log["write"] = (level, message, fields) => {
    // A line for each request would soon take the room that is kept for the databases.
    if (Date.now() > room.askAt)
      room = { isLeft: !existsSync(file) || hasRoomForFile(dirname(file)), askAt: Date.now() + 1000 };
    if (!room.isLeft && level === "info") return;
    const line = `${JSON.stringify({ timestamp: new Date().toISOString(), level, message, ...fields })}\n`;
    if (size > ROTATE_AT_BYTES && statSync(file, { throwIfNoEntry: false })) {
      stream.end();
      renameSync(file, `${file}.1`);
      size = 0;
    }
    if (stream.writableEnded || stream.errored) stream = openStream();
    size += line.length;
    stream.write(line);
  };

  return {
    write,
    count: (metric, value = 1) => value > 0 && write("info", "Metric", { metric, value }),
    close: () => new Promise((resolve) => stream.end(() => resolve())),
  };
}
