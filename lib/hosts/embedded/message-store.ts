import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { dirname } from "node:path";
import type { ClassicLevel } from "classic-level";
import { CorruptDataError } from "../../core/errors.ts";
import { AWS_LIMITS } from "../../platform/aws-limits.ts";
import { describeError } from "../../platform/invocation.ts";
import type { Log } from "../../platform/platform.ts";
import type { QueueName } from "../../platform/queues.ts";
import type { FunctionName } from "../topology/functions.ts";
import { folderLayout, fromStoredJson, toStoredJson } from "./data-folder.ts";
import { demandRoomForRecord, makeRoomForRecord } from "./disk.ts";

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
  readonly #reserve: string;
  readonly #messages = new Map<string, Message>();

  private constructor(database: ClassicLevel) {
    super();
    this.#database = database;
    this.#reserve = folderLayout(dirname(database.location)).reserve;
  }

  static async open(database: ClassicLevel, log?: Log): Promise<MessageStore> {
    const store = new MessageStore(database);
    const messages: Message[] = [];
    for (const [id, json] of await database.iterator().all()) {
      try {
        messages.push(fromStoredJson(json, `message ${id}`));
      } catch (error) {
        // The sweeps restart work whose message is lost. One that is too new stays for the release that can read it.
        log?.write("error", "A message could not be read", describeError(error));
        if (error instanceof CorruptDataError) await store.remove({ id });
      }
    }
    for (const message of messages.sort((a, b) => a.sentAt - b.sentAt)) {
      if (message.isDead && Date.now() - message.sentAt > DEAD_LETTER_RETENTION_MS) await store.remove(message);
      else store.#messages.set(message.id, message);
    }
    return store;
  }

  async #save(messages: Message[]): Promise<void> {
    await demandRoomForRecord(this.#reserve);
    await this.#database.batch(
      messages.map((message) => ({ type: "put", key: message.id, value: toStoredJson(message) })),
    );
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
    await this.#save(messages);
    for (const message of messages) this.#messages.set(message.id, message);
    this.emit("sent");
  }

  async update(message: Message, fields: Partial<Message>): Promise<void> {
    await this.#save([{ ...message, ...fields }]);
    Object.assign(message, fields);
  }

  async remove({ id }: Pick<Message, "id">): Promise<void> {
    this.#messages.delete(id);
    // On a full disk it comes once more after a restart, as a message always may.
    if (await makeRoomForRecord(this.#reserve)) await this.#database.del(id);
  }

  /** Gives dead letters their attempts back, and says how many there were. */
  async redrive(): Promise<number> {
    const dead = this.all().filter(({ isDead }) => isDead);
    for (const message of dead) await this.update(message, { isDead: false, receives: 0, visibleAt: 0, chain: {} });
    this.emit("sent");
    return dead.length;
  }
}
