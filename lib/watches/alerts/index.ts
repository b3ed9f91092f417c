export type { Alert } from "./alert.ts";
export { type Delivery, deliverAlert } from "./deliver.ts";
export { emailMessage } from "./messages.ts";
export { createWebhookSecret } from "./signature.ts";
export { type AlertTarget, alertTargetSchema, describeTarget, type HookTarget } from "./targets.ts";
