import { randomBytes } from "node:crypto";
import type { Role } from "../../platform/platform.ts";
import { type FolderLayout, readJson, writePrivateJson } from "./data-folder.ts";

export type Secrets = Record<Role | "linkKey", string>;

export const newSecret = (): string => randomBytes(24).toString("base64url");

export async function replaceSecrets(layout: FolderLayout): Promise<Secrets> {
  const secrets = { admin: newSecret(), read: newSecret(), linkKey: newSecret() };
  await writePrivateJson(layout.secrets, secrets);
  return secrets;
}

/** Made on first use, and kept so that a browser stays signed in across restarts. Needs the folder's lock. */
export async function ensureSecrets(layout: FolderLayout): Promise<Secrets> {
  return (await readJson<Secrets>(layout.secrets)) ?? replaceSecrets(layout);
}
