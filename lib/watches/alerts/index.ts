export type { Alert } from "./alert.ts";
export { deliverAlert, mailAlert, type SendResult } from "./deliver.ts";
export { createWebhookSecret } from "./signature.ts";
export { type AlertTarget, alertTargetSchema, describeTarget, type HookTarget } from "./targets.ts";
