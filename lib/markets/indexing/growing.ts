import type { Section } from "../../core/snapshot.ts";

/** A typed array that is filled from the front. Millions of numbers take a half to an eighth of a plain array's room. */
export class Growing<Numbers extends Section> {
  length = 0;
  /** Only the first `length` entries count. */
  array: Numbers;
  readonly #type: new (
    length: number,
  ) => Numbers;

  constructor(type: new (length: number) => Numbers, start: ArrayLike<number> = []) {
    this.#type = type;
    this.array = new type(256 + Math.ceil(1.1 * start.length));
    this.array.set(start);
    this.length = start.length;
  }

  push(value: number): void {
    if (this.length === this.array.length) {
      const larger = new this.#type(this.length * 2);
      larger.set(this.array);
      this.array = larger;
    }
    this.array[this.length++] = value;
  }

  finish(): Numbers {
    return this.array.slice(0, this.length) as Numbers;
  }
}
