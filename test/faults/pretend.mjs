// Loaded before the command and its workers. Files in the folder PRETEND set off faults that need no privileges.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";

const inFolder = (name) => join(process.env.PRETEND, name);
const { statfsSync } = fs;
const { writeFile } = fs.promises;

// "free" holds the number of bytes that the disk has left.
fs.statfsSync = (path) =>
  fs.existsSync(inFolder("free")) ? { bavail: Number(fs.readFileSync(inFolder("free"))), bsize: 1 } : statfsSync(path);

// While "hold" is there, a worker that is about to write a file says so, and then hears nothing, as in a long computation.
fs.promises.writeFile = (...call) => {
  if (process.send && fs.existsSync(inFolder("hold"))) {
    fs.writeFileSync(inFolder(`held-${process.pid}`), "");
    while (fs.existsSync(inFolder("hold"))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  return writeFile(...call);
};

syncBuiltinESMExports();
