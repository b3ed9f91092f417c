import type { Section } from "../../core/snapshot.ts";

/** A typed array that is filled from the front. Millions of numbers take a half to an eighth of a plain array's room. */
export class GrowableArray<Numbers extends Section> {
  length = 0;
  /** Only the first `length` entries count. */
  array: Numbers;
  #room: number;
  readonly #type: new (
    length: number,
  ) => Numbers;

  constructor(type: new (length: number) => Numbers, start: ArrayLike<number> = []) {
    this.#type = type;
    this.#room = 256 + Math.ceil(1.1 * start.length);
    this.array = new type(this.#room);
    this.array.set(start);
    this.length = start.length;
  }

  push(value: number): void {
    if (this.length === this.#room) this.withRoomFor(1);
    this.array[this.length++] = value;
  }

  /** A hot loop writes to this and moves `length` itself, since `push` serves every type and is quick for none. */
  withRoomFor(count: number): Numbers {
    if (this.length + count > this.#room) {
      this.#room = 2 * (this.length + count);
      const larger = new this.#type(this.#room);
      larger.set(this.array);
      this.array = larger;
    }
    return this.array;
  }

  finish(): Numbers {
    return this.array.slice(0, this.length) as Numbers;
  }
}
