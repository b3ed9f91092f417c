import { type Command, InvalidArgumentError, Option } from "commander";
import { type SendAt, sendAtSchema, WEEKDAYS } from "../../../watches/alerts/calendar.ts";
import { CHATS } from "../../../watches/alerts/targets.ts";
import type { NewTarget, Watch, WatchEdit } from "../../../watches/service/schemas.ts";
import { repeatable, UsageError } from "../options.ts";

export interface AlertFlags extends Partial<Record<"webhook" | "email" | (typeof CHATS)[number], string[]>> {
  secret?: string;
  digest?: "daily" | "weekly" | "off";
  brief?: "weekly" | "monthly" | "off";
  sendOn?: SendAt["weekday"];
  sendAt?: string;
  timeZone?: string;
}

function weekday(text: string): SendAt["weekday"] {
  const day = WEEKDAYS.find((name) => text.length >= 3 && name.startsWith(text.toLowerCase()));
  if (!day) throw new InvalidArgumentError("Give a day of the week, such as monday.");
  return day;
}

function checked(member: "time" | "timeZone", text: string): string {
  const { error } = sendAtSchema.shape[member].safeParse(text);
  if (error) throw new InvalidArgumentError(error.issues[0].message);
  return text;
}

export function withAlertFlags(command: Command): Command {
  return command
    .option("--webhook <url>", "send signed JSON alerts here (repeatable)", repeatable)
    .option("--secret <secret>", "sign them with this; without it, a secret is made and shown once")
    .option("--slack <url>", "send alerts to this Slack hook (repeatable)", repeatable)
    .option("--teams <url>", "send alerts to this Microsoft Teams workflow (repeatable)", repeatable)
    .option("--discord <url>", "send alerts to this Discord hook (repeatable)", repeatable)
    .option(
      "--email <address>",
      "send alerts to this address; on a laptop, set COMPSET_SMTP_URL (repeatable)",
      repeatable,
    )
    .addOption(new Option("--digest <when>", "gather the news into one alert").choices(["daily", "weekly", "off"]))
    .addOption(
      new Option("--brief <when>", "send the brief of what the watch follows").choices(["weekly", "monthly", "off"]),
    )
    .option("--send-on <day>", "the day for what is sent weekly (default: monday)", weekday)
    .option("--send-at <time>", "the time of day for digests and briefs (default: 08:00)", (text) =>
      checked("time", text.padStart(5, "0")),
    )
    .option("--time-zone <zone>", "of that time, such as Europe/Paris (default: this computer's)", (text) =>
      checked("timeZone", text),
    );
}

export function newTargets(flags: AlertFlags): NewTarget[] {
  const { webhook = [], email = [], secret } = flags;
  if (secret !== undefined && webhook.length === 0) throw new UsageError("--secret goes with --webhook.");
  return [
    ...webhook.map((url): NewTarget => ({ type: "webhook", url, secret })),
    ...CHATS.flatMap((type) => (flags[type] ?? []).map((url): NewTarget => ({ type, url }))),
    ...email.map((address): NewTarget => ({ type: "email", address })),
  ];
}

export function sendingSettings(flags: AlertFlags, watch?: Watch): Pick<WatchEdit, "digest" | "brief" | "sendAt"> {
  const chosen = {
    digest: flags.digest === "off" ? null : flags.digest,
    brief: flags.brief === "off" ? null : flags.brief,
  };
  const inUse = watch?.digest || watch?.brief ? watch.sendAt : undefined;
  if (!inUse && !chosen.digest && !chosen.brief) {
    if (flags.sendOn || flags.sendAt || flags.timeZone)
      throw new UsageError("--send-on, --send-at and --time-zone go with --digest or --brief.");
    return chosen;
  }
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { sendOn = inUse?.weekday, sendAt = inUse?.time, timeZone = inUse?.timeZone ?? ownZone } = flags;
  return { ...chosen, sendAt: { weekday: sendOn, time: sendAt, timeZone } };
}
