import { PublishCommand, paginateListSubscriptionsByTopic, SNSClient, SubscribeCommand } from "@aws-sdk/client-sns";
import type { Email } from "../platform.ts";
import { clientConfig } from "./client-config.ts";

/** One topic serves all watches: each subscription's filter lets through the messages for its own address. */
export function snsEmail(TopicArn: string): Email {
  const client = new SNSClient(clientConfig);

  /** For each of the address's subscriptions its ARN, or else "PendingConfirmation" or "Deleted". */
  async function subscriptionsOf(address: string): Promise<string[]> {
    const found: string[] = [];
    for await (const { Subscriptions = [] } of paginateListSubscriptionsByTopic({ client }, { TopicArn })) {
      for (const { Endpoint, SubscriptionArn = "" } of Subscriptions) {
        if (Endpoint === address) found.push(SubscriptionArn);
      }
    }
    return found;
  }

  return {
    async invite(address) {
      const found = await subscriptionsOf(address);
      if (found.some((arn) => arn.startsWith("arn:"))) return "confirmed";
      // Subscribing again would send its owner another request with every alert.
      if (found.includes("PendingConfirmation")) return "unconfirmed";
      const Attributes = { FilterPolicy: JSON.stringify({ recipient: [address] }) };
      await client.send(new SubscribeCommand({ TopicArn, Protocol: "email", Endpoint: address, Attributes }));
      return "unconfirmed";
    },

    async send(address, Subject, Message) {
      const MessageAttributes = { recipient: { DataType: "String", StringValue: address } };
      await client.send(new PublishCommand({ TopicArn, Subject, Message, MessageAttributes }));
    },
  };
}
