import { randomUUID } from "node:crypto";
import {
  type AttributeValue,
  ConditionalCheckFailedException,
  DeleteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
} from "@aws-sdk/client-dynamodb";
import { type CompsetError, CorruptDataError, FormatTooNewError, LimitError } from "../core/errors.ts";
import type { IfUnreadable } from "./failure.ts";
import { systemClock } from "./platform.ts";
import {
  type Edit,
  type ListOptions,
  type Partition,
  REMOVE,
  type RecordKey,
  type Records,
  UNCHANGED,
} from "./records.ts";

type Item = Record<string, AttributeValue>;

/** DynamoDB allows 400 KB an item, and dynalite does not count bytes. */
const MAX_RECORD_BYTES = 390_000;
const MAX_ATTEMPTS = 40;

const keyOf = ({ partition, id }: { partition: string; id: string }): Item => ({ pk: { S: partition }, sk: { S: id } });

function decode<Value>(item: Item, { format, upgrade, ifUnreadable }: Partition<Value> & IfUnreadable<Value>): Value {
  const kind = `record ${item.pk.S}/${item.sk.S}`;
  const unreadable = (error: CompsetError): Value => {
    if (!ifUnreadable) throw error;
    return ifUnreadable(item.sk.S as string, error);
  };
  const found = Number(item.format?.N);
  if (found > format) return unreadable(new FormatTooNewError(kind, found, format));
  try {
    const stored = JSON.parse(item.json.S ?? "");
    return upgrade ? upgrade(stored) : stored;
  } catch {
    // The parser's message quotes the record, which may hold a secret.
    return unreadable(new CorruptDataError(`The stored ${kind} is damaged.`));
  }
}

/** By chance, so that writers that met do not meet again. */
const pauseAfterConflict = (attempt: number): Promise<void> =>
  systemClock.sleep(Math.random() * Math.min(2 ** attempt, 250));

export function dynamoRecords(client: DynamoDBClient, TableName: string, pause = pauseAfterConflict): Records {
  async function read(key: RecordKey<unknown>): Promise<Item | undefined> {
    return (await client.send(new GetItemCommand({ TableName, Key: keyOf(key), ConsistentRead: true }))).Item;
  }

  async function write(key: RecordKey<unknown>, seen: Item | undefined, value: unknown): Promise<void> {
    if (value === REMOVE) {
      if (!seen) return;
      const condition = {
        ConditionExpression: "revision = :seen",
        ExpressionAttributeValues: { ":seen": seen.revision },
      };
      await client.send(new DeleteItemCommand({ TableName, Key: keyOf(key), ...condition }));
      return;
    }
    const json = JSON.stringify(value);
    if (Buffer.byteLength(json) > MAX_RECORD_BYTES) {
      throw new LimitError(`That is more than the ${MAX_RECORD_BYTES / 1000} KB that one record can hold.`);
    }
    const revision = { S: randomUUID() };
    // The SDK repeats a write whose reply was lost. Matching its own revision lets the repeat succeed.
    await client.send(
      new PutItemCommand({
        TableName,
        Item: { ...keyOf(key), format: { N: String(key.format) }, revision, json: { S: json } },
        ConditionExpression: `${seen ? "revision = :seen" : "attribute_not_exists(pk)"} OR revision = :own`,
        ExpressionAttributeValues: { ":own": revision, ...(seen && { ":seen": seen.revision }) },
      }),
    );
  }

  async function query(partition: string, { after, limit = Infinity, descending }: ListOptions): Promise<Item[]> {
    const items: Item[] = [];
    let start = after ? keyOf({ partition, id: after }) : undefined;
    do {
      const page = await client.send(
        new QueryCommand({
          TableName,
          KeyConditionExpression: "pk = :partition",
          ExpressionAttributeValues: { ":partition": { S: partition } },
          ConsistentRead: true,
          ScanIndexForward: !descending,
          ExclusiveStartKey: start,
          Limit: Math.min(limit - items.length, 1000),
        }),
      );
      items.push(...(page.Items ?? []));
      start = page.LastEvaluatedKey;
    } while (start && items.length < limit);
    return items;
  }

  return {
    async get<Value>(key: RecordKey<Value>) {
      const item = await read(key);
      return item && decode<Value>(item, key);
    },

    async change<Value>(key: RecordKey<Value>, edit: (current?: Value) => Edit<Value> | Promise<Edit<Value>>) {
      for (let attempt = 1; ; attempt++) {
        const seen = await read(key);
        const current = seen && decode<Value>(seen, key);
        const next = await edit(current);
        if (next === UNCHANGED) return current;
        try {
          await write(key, seen, next);
          return next === REMOVE ? undefined : next;
        } catch (error) {
          if (!(error instanceof ConditionalCheckFailedException) || attempt === MAX_ATTEMPTS) throw error;
          await pause(attempt);
        }
      }
    },

    async list<Value>(kind: Partition<Value>, options: ListOptions = {}) {
      return (await query(kind.partition, options)).map((item) => decode<Value>(item, kind));
    },

    async clear(partition) {
      for (const { pk, sk } of await query(partition, {})) {
        await client.send(new DeleteItemCommand({ TableName, Key: { pk, sk } }));
      }
    },
  };
}
