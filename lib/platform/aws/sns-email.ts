import { PublishCommand, SNSClient, SubscribeCommand } from "@aws-sdk/client-sns";
import type { Email } from "../platform.ts";
import { clientConfig } from "./client-config.ts";

/** One topic serves all watches: each subscription's filter lets through the messages for its own address. */
export function snsEmail(TopicArn: string): Email {
  const client = new SNSClient(clientConfig);
  return {
    async invite(address) {
      const Attributes = { FilterPolicy: JSON.stringify({ recipient: [address] }) };
      const { SubscriptionArn } = await client.send(
        new SubscribeCommand({ TopicArn, Protocol: "email", Endpoint: address, Attributes }),
      );
      return SubscriptionArn?.startsWith("arn:") ? "confirmed" : "unconfirmed";
    },

    async send(address, Subject, Message) {
      const MessageAttributes = { recipient: { DataType: "String", StringValue: address } };
      await client.send(new PublishCommand({ TopicArn, Subject, Message, MessageAttributes }));
    },
  };
}
