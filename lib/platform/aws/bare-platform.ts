import { guardedNetwork } from "../network/network.ts";
import { type BarePlatform, systemClock } from "../platform.ts";
import { allowedHosts } from "../settings.ts";
import { environment } from "./client-config.ts";
import { powertoolsLog } from "./powertools-log.ts";

export function awsBarePlatform(): BarePlatform {
  return { network: guardedNetwork(allowedHosts(environment)), clock: systemClock, log: powertoolsLog() };
}
