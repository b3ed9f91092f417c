import { Aws, Fn, Stack } from "aws-cdk-lib";
import type { Construct } from "constructs";
import type { Environment } from "../../platform/settings.ts";
import type { Access } from "../topology/function-spec.ts";
import type { CompsetProps } from "./props.ts";

type Verb = NonNullable<Access["email"]>[number];

/** How alerts' e-mail goes: what the functions are told, and what each use of it must be allowed. */
export interface EmailCarrier {
  environment: Pick<
    Environment,
    "COMPSET_EMAIL_TOPICS" | "COMPSET_EMAIL_KEY" | "COMPSET_SMTP_SECRET" | "COMPSET_MAIL_FROM"
  >;
  grants: Record<Verb, { actions: string[]; resource: string }[]>;
}

const UNSET = { COMPSET_EMAIL_TOPICS: "", COMPSET_EMAIL_KEY: "", COMPSET_SMTP_SECRET: "", COMPSET_MAIL_FROM: "" };

export function emailCarrier(scope: Construct, { smtp, encryptionKey }: CompsetProps): EmailCarrier {
  if (smtp) {
    const { secretArn, secretFullArn } = smtp.secret;
    // A secret that was imported by name lacks the six characters that end its ARN.
    const reading = { actions: ["secretsmanager:GetSecretValue"], resource: secretFullArn ?? `${secretArn}-??????` };
    return {
      environment: {
        ...UNSET,
        COMPSET_SMTP_SECRET: secretFullArn ?? smtp.secret.secretName,
        COMPSET_MAIL_FROM: smtp.from ?? "",
      },
      grants: { invite: [reading], send: [], forget: [] },
    };
  }
  // The scheduler deletes topics under this prefix, so no other deployment may share it.
  const name = `compset-${Fn.select(2, Fn.split("/", Aws.STACK_ID))}-${scope.node.addr.slice(0, 10)}-`;
  const arnOf = (resource: string): string => Stack.of(scope).formatArn({ service: "sns", resource });
  const resource = arnOf(`${name}*`);
  return {
    environment: {
      ...UNSET,
      COMPSET_EMAIL_TOPICS: arnOf(name),
      COMPSET_EMAIL_KEY: encryptionKey?.keyArn ?? "alias/aws/sns",
    },
    grants: {
      invite: [{ actions: ["sns:CreateTopic", "sns:ListSubscriptionsByTopic", "sns:Subscribe"], resource }],
      send: [{ actions: ["sns:Publish"], resource }],
      forget: [
        { actions: ["sns:DeleteTopic"], resource },
        // IAM cannot narrow a listing to some topics.
        { actions: ["sns:ListTopics"], resource: arnOf("*") },
      ],
    },
  };
}
