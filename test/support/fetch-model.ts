import { pretrainedFolder } from "../../lib/platform/model/pretrained-files.ts";

/** Fetches the model before any test runs, so that no test waits for the hub or reaches it. */
export async function setup() {
  process.env.COMPSET_MODEL_DIR = await pretrainedFolder();
}
