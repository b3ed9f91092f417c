import { createHash } from "node:crypto";
import {
  CreateTopicCommand,
  DeleteTopicCommand,
  NotFoundException,
  PublishCommand,
  paginateListSubscriptionsByTopic,
  paginateListTopics,
  SNSClient,
  SubscribeCommand,
} from "@aws-sdk/client-sns";
import { type Email, MailError } from "../email/email.ts";
import { clientConfig } from "./client-config.ts";

/**
 * Each address has a topic of its own, whose ARN starts with `arnPrefix`. One topic with a filter for each address
 * would not do: a filter takes up to 15 minutes to apply, and until then mail is lost or reaches others.
 */
export function snsEmail(arnPrefix: string, KmsMasterKeyId: string): Email {
  const client = new SNSClient(clientConfig);
  const topicOf = (address: string): string => arnPrefix + createHash("sha256").update(address).digest("hex");

  /** For each of the address's subscriptions its ARN, or else "PendingConfirmation" or "Deleted". Makes a missing topic. */
  async function subscriptionsOf(address: string): Promise<string[]> {
    const TopicArn = topicOf(address);
    const found: string[] = [];
    try {
      for await (const { Subscriptions = [] } of paginateListSubscriptionsByTopic({ client }, { TopicArn })) {
        for (const { Endpoint, SubscriptionArn = "" } of Subscriptions) {
          if (Endpoint === address) found.push(SubscriptionArn);
        }
      }
    } catch (error) {
      if (!(error instanceof NotFoundException)) throw error;
      const Attributes = { KmsMasterKeyId, DisplayName: "Compset" };
      await client.send(new CreateTopicCommand({ Name: TopicArn.split(":").at(-1), Attributes }));
    }
    return found;
  }

  return {
    async invite(address, again) {
      const found = await subscriptionsOf(address);
      if (found.some((arn) => arn.startsWith("arn:"))) return;
      // Subscribing again would send its owner another request with every alert.
      if (again || !found.includes("PendingConfirmation")) {
        await client.send(new SubscribeCommand({ TopicArn: topicOf(address), Protocol: "email", Endpoint: address }));
      }
      throw new MailError(
        "The address has not confirmed its subscription. AWS has sent it a link, which lasts two days. A test alert sends a new one.",
        { mayPass: true },
      );
    },

    async send(address, { subject, text }) {
      await client.send(new PublishCommand({ TopicArn: topicOf(address), Subject: subject, Message: text }));
    },

    async forgetOthers(inUse) {
      const spare = new Set<string>();
      for await (const { Topics = [] } of paginateListTopics({ client }, {})) {
        for (const { TopicArn } of Topics) if (TopicArn?.startsWith(arnPrefix)) spare.add(TopicArn);
      }
      if (spare.size === 0) return;
      for (const address of await inUse()) spare.delete(topicOf(address));
      for (const TopicArn of spare) await client.send(new DeleteTopicCommand({ TopicArn }));
    },
  };
}
