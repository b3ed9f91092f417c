import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { ClassicLevel } from "classic-level";
import { AWS_LIMITS, type FunctionName, type QueueName } from "../platform/topology.ts";

/** How often each function has run in the chain of calls that led to a message. */
export type Chain = Partial<Record<FunctionName, number>>;

export interface Message {
  id: string;
  queue: QueueName;
  body: string;
  sentAt: number;
  visibleAt: number;
  receives: number;
  chain: Chain;
  isDead?: boolean;
}

/** As long as SQS can keep a message. */
const DEAD_LETTER_RETENTION_MS = 14 * 24 * 3600_000;

/** The messages of all queues, on disk and in memory. Emits `sent` when there is a new one. */
export class MessageStore extends EventEmitter {
  readonly #database: ClassicLevel;
  readonly #messages = new Map<string, Message>();

  private constructor(database: ClassicLevel) {
    super();
    this.#database = database;
  }

  static async open(database: ClassicLevel): Promise<MessageStore> {
    const store = new MessageStore(database);
    const messages: Message[] = (await database.values().all()).map((json) => JSON.parse(json));
    for (const message of messages.sort((a, b) => a.sentAt - b.sentAt)) {
      if (message.isDead && Date.now() - message.sentAt > DEAD_LETTER_RETENTION_MS) await store.remove(message);
      else store.#messages.set(message.id, message);
    }
    return store;
  }

  /** Oldest first. */
  all(): Message[] {
    return [...this.#messages.values()];
  }

  async send(queue: QueueName, bodies: readonly unknown[], delaySeconds = 0, chain: Chain = {}): Promise<void> {
    if (delaySeconds > AWS_LIMITS.delaySeconds) throw new Error(`SQS cannot delay a message by ${delaySeconds} s.`);
    const sentAt = Date.now();
    const messages = bodies.map((content): Message => {
      const body = JSON.stringify(content);
      if (Buffer.byteLength(body) > AWS_LIMITS.messageBytes)
        throw new Error(`A message for ${queue} is too large for SQS.`);
      return { id: randomUUID(), queue, body, sentAt, visibleAt: sentAt + delaySeconds * 1000, receives: 0, chain };
    });
    await this.#database.batch(
      messages.map((message) => ({ type: "put", key: message.id, value: JSON.stringify(message) })),
    );
    for (const message of messages) this.#messages.set(message.id, message);
    this.emit("sent");
  }

  async update(message: Message, fields: Partial<Message>): Promise<void> {
    await this.#database.put(message.id, JSON.stringify(Object.assign(message, fields)));
  }

  async remove({ id }: Message): Promise<void> {
    this.#messages.delete(id);
    await this.#database.del(id);
  }

  /** Gives dead letters their attempts back, and says how many there were. */
  async redrive(): Promise<number> {
    const dead = this.all().filter(({ isDead }) => isDead);
    for (const message of dead) await this.update(message, { isDead: false, receives: 0, visibleAt: 0, chain: {} });
    this.emit("sent");
    return dead.length;
  }
}
