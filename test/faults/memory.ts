import { createHash } from "node:crypto";
import { ConditionalCheckFailedException } from "@aws-sdk/client-dynamodb";
import { BlobChangedError } from "../../lib/platform/platform.ts";

// A bucket and a table in memory. memory.test.ts holds them to the real ones.

export function memoryBucket(now: () => number) {
  const blobs = new Map();
  return {
    get: async (key) => blobs.get(key)?.bytes.slice(),
    async *stream(key, version) {
      if (blobs.get(key)?.version !== version) throw new BlobChangedError(`${key} has changed.`);
      yield blobs.get(key).bytes.slice();
    },
    async put(key, bytes) {
      const version = createHash("md5").update(bytes).digest("hex");
      blobs.set(key, { bytes: new Uint8Array(bytes), version, modifiedAt: now() });
    },
    list: async (prefix) =>
      [...blobs]
        .filter(([key]) => key.startsWith(prefix))
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, { bytes, version, modifiedAt }]) => ({ key, size: bytes.length, version, modifiedAt })),
    arriving: async () => [],
    async remove(keys) {
      for (const key of keys) blobs.delete(key);
    },
  };
}

const nameOf = ({ pk, sk }) => `${pk.S}/${sk.S}`;

function checkCondition(item, { ConditionExpression, ExpressionAttributeValues }) {
  const holds = (clause) => {
    if (clause === "attribute_not_exists(pk)") return !item;
    const [, attribute, value] = /^(\w+) = (:\w+)$/.exec(clause);
    return item?.[attribute].S === ExpressionAttributeValues[value].S;
  };
  if (ConditionExpression && !ConditionExpression.split(" OR ").some(holds)) {
    throw new ConditionalCheckFailedException({ message: "The conditional request failed", $metadata: {} });
  }
}

/** Takes the place of DynamoDB's client, so that the real `dynamoRecords` runs on it. */
export function memoryTable() {
  const items = new Map();
  const commands = {
    GetItemCommand: ({ Key }) => ({ Item: items.get(nameOf(Key)) }),
    PutItemCommand(input) {
      checkCondition(items.get(nameOf(input.Item)), input);
      items.set(nameOf(input.Item), input.Item);
    },
    DeleteItemCommand(input) {
      checkCondition(items.get(nameOf(input.Key)), input);
      items.delete(nameOf(input.Key));
    },
    QueryCommand({ ExpressionAttributeValues, ScanIndexForward, ExclusiveStartKey, Limit }) {
      const order = (a, b) => (a.sk.S === b.sk.S ? 0 : a.sk.S < b.sk.S === ScanIndexForward ? -1 : 1);
      const Items = [...items.values()]
        .filter(({ pk }) => pk.S === ExpressionAttributeValues[":partition"].S)
        .filter((item) => !ExclusiveStartKey || order(item, ExclusiveStartKey) > 0)
        .sort(order)
        .slice(0, Limit);
      return { Items, LastEvaluatedKey: Items.length === Limit ? Items.at(-1) : undefined };
    },
  };
  return { items, send: async (command) => commands[command.constructor.name](command.input) };
}

export function describeCommand({ constructor: { name }, input }) {
  const key = input.Key ?? input.Item;
  return {
    what: `${name.replace("Command", "")} ${key ? nameOf(key) : input.ExpressionAttributeValues[":partition"].S}`,
    isWrite: /^(Put|Delete)/.test(name),
  };
}
