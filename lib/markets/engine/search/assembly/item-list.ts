import { dominates } from "./host";

/*
 * A list is a chain of blocks, newest first. A block is:
 *
 *   older block | capacity | count | bytes in a bitset | item numbers | for each bit of the signature, a bitset of capacity bits
 *
 * Bitsets are filled in 16 items at a time and read 128 at a time, and a block smaller than that has none. The items
 * that are not in the bitsets are checked by their signatures.
 */
const HEADER_BYTES: usize = 16;
const GROUP: u32 = 128;
const FILLED_AT_ONCE: u32 = 16;
const ASKED_BYTES: usize = 32 * 4;

function itemAt(block: usize, index: u32): u32 {
  return load<u32>(block + index * 4, HEADER_BYTES);
}

/** Interleaves the bytes of each of 8 vectors with those of the one 8 further on. Four rounds transpose all 16. */
function interleave(from: usize, to: usize): void {
  for (let at: usize = 0; at < 128; at += 16) {
    const a = v128.load(from + at);
    const b = v128.load(from + at, 128);
    v128.store(to + at * 2, i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(to + at * 2, i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), 16);
  }
}

function fillBitsets(block: usize, first: u32, signatures: usize, signatureBytes: u32, scratch: usize): void {
  const bitsetBytes = load<u32>(block, 12);
  const bitsets = block + HEADER_BYTES + load<u32>(block, 4) * 4 + (first >> 3);
  for (let start: u32 = 0; start < signatureBytes; start += 16) {
    for (let lane: u32 = 0; lane < FILLED_AT_ONCE; lane++) {
      v128.store(scratch + lane * 16, v128.load(signatures + itemAt(block, first + lane) * signatureBytes + start));
    }
    for (let round = 0; round < 2; round++) {
      interleave(scratch, scratch + 256);
      interleave(scratch + 256, scratch);
    }
    for (let byte: u32 = 0; byte < 16; byte++) {
      let bits = v128.load(scratch + byte * 16);
      let out = bitsets + ((start + byte) * 8 + 7) * bitsetBytes;
      for (let bit = 7; bit >= 0; bit--, out -= bitsetBytes) {
        store<u16>(out, i8x16.bitmask(bits));
        bits = i8x16.add(bits, bits);
      }
    }
  }
}

/** How many of the block's items are in its bitsets. */
function filledCount(block: usize): u32 {
  const count = load<u32>(block, 8);
  return load<u32>(block, 4) < GROUP ? 0 : count - (count % FILLED_AT_ONCE);
}

/** Returns whether the block is now full. `scratch` has 512 bytes. */
export function appendToBlock(block: usize, item: u32, signatures: usize, signatureBytes: u32, scratch: usize): bool {
  const count = load<u32>(block, 8) + 1;
  store<u32>(block + (count - 1) * 4, item, HEADER_BYTES);
  store<u32>(block, count, 8);
  if (filledCount(block) === count) fillBitsets(block, count - FILLED_AT_ONCE, signatures, signatureBytes, scratch);
  return count === load<u32>(block, 4);
}

function hasTrait(signature: usize, trait: u32): u32 {
  return (<u32>load<u8>(signature + (trait >> 3)) >> (trait & 7)) & 1;
}

function covers(candidate: usize, signature: usize, signatureBytes: u32): bool {
  let missing = i8x16.splat(0);
  for (let byte: u32 = 0; byte < signatureBytes; byte += 16) {
    missing = v128.or(missing, v128.andnot(v128.load(signature + byte), v128.load(candidate + byte)));
  }
  return !v128.any_true(missing);
}

function firstDominator(block: usize, first: u32, candidates: u64, item: u32): i32 {
  for (let bits = candidates; bits; bits &= bits - 1) {
    const candidate = itemAt(block, first + <u32>ctz(bits));
    if (dominates(candidate, item)) return candidate;
  }
  return -1;
}

function andFour(bits: v128, bitsets: usize, bitsetBytes: u32, asked: usize): v128 {
  const first = v128.load(bitsets + load<u32>(asked) * bitsetBytes);
  const second = v128.load(bitsets + load<u32>(asked, 4) * bitsetBytes);
  const third = v128.load(bitsets + load<u32>(asked, 8) * bitsetBytes);
  const fourth = v128.load(bitsets + load<u32>(asked, 12) * bitsetBytes);
  return v128.and(bits, v128.and(v128.and(first, second), v128.and(third, fourth)));
}

function searchBitsets(block: usize, item: u32, asked: usize, oldest: u32): i32 {
  const capacity = load<u32>(block, 4);
  const bitsetBytes = load<u32>(block, 12);
  const bitsets = block + HEADER_BYTES + capacity * 4;
  const bitset0 = bitsets + load<u32>(asked) * bitsetBytes;
  const bitset1 = bitsets + load<u32>(asked, 4) * bitsetBytes;
  const bitset2 = bitsets + load<u32>(asked, 8) * bitsetBytes;
  const bitset3 = bitsets + load<u32>(asked, 12) * bitsetBytes;
  const bitset4 = bitsets + load<u32>(asked, 16) * bitsetBytes;
  const bitset5 = bitsets + load<u32>(asked, 20) * bitsetBytes;
  const bitset6 = bitsets + load<u32>(asked, 24) * bitsetBytes;
  const bitset7 = bitsets + load<u32>(asked, 28) * bitsetBytes;
  const last = <i32>(oldest / GROUP) * 16;
  for (let offset = <i32>((filledCount(block) - 1) / GROUP) * 16; offset >= last; offset -= 16) {
    let bits = v128.and(v128.load(bitset0 + offset), v128.load(bitset1 + offset));
    bits = v128.and(bits, v128.and(v128.load(bitset2 + offset), v128.load(bitset3 + offset)));
    bits = v128.and(bits, v128.and(v128.load(bitset4 + offset), v128.load(bitset5 + offset)));
    if (!v128.any_true(bits)) continue;
    bits = v128.and(bits, v128.and(v128.load(bitset6 + offset), v128.load(bitset7 + offset)));
    if (!v128.any_true(bits)) continue;
    for (let next = asked + 32; next < asked + ASKED_BYTES && v128.any_true(bits); next += 32) {
      bits = andFour(andFour(bits, bitsets + offset, bitsetBytes, next), bitsets + offset, bitsetBytes, next + 16);
    }
    if (!v128.any_true(bits)) continue;
    let found = firstDominator(block, offset * 8 + 64, i64x2.extract_lane(bits, 1), item);
    if (found < 0) found = firstDominator(block, offset * 8, i64x2.extract_lane(bits, 0), item);
    if (found >= 0) return found;
  }
  return -1;
}

function searchBlock(block: usize, question: usize, oldest: u32, signatures: usize, signatureBytes: u32): i32 {
  const item = load<u32>(question);
  const signature = signatures + item * signatureBytes;
  const filled = filledCount(block);
  const rarest = load<u32>(question, 8);
  const secondRarest = load<u32>(question, 12);
  for (let index = load<u32>(block, 8); index > max(oldest, filled); index--) {
    const candidate = itemAt(block, index - 1);
    const own = signatures + candidate * signatureBytes;
    if (!(hasTrait(own, rarest) & hasTrait(own, secondRarest))) continue;
    if (covers(own, signature, signatureBytes) && dominates(candidate, item)) return candidate;
  }
  return filled > oldest ? searchBitsets(block, item, question + 8, oldest) : -1;
}

function firstIndexFrom(block: usize, item: u32): u32 {
  let low: u32 = 0;
  for (let high = load<u32>(block, 8); low < high; ) {
    const middle = (low + high) >> 1;
    const isBefore = itemAt(block, middle) < item;
    low = select(middle + 1, low, isBefore);
    high = select(high, middle, isBefore);
  }
  return low;
}

/**
 * Answers questions about a list, looking at its items from number `since` on. All the questions go through one block
 * before the next, while it is in the cache. `questions` holds their addresses, and is used up.
 *
 * A question is: item | answer | the 32 rarest traits that a dominator must have, rarest first. The answer is one of
 * the newest items that dominate the item, or -1.
 */
export function findDominators(
  list: usize,
  questions: usize,
  count: u32,
  since: u32,
  signatures: usize,
  signatureBytes: u32,
): void {
  let open = count;
  for (let block = list; block && open; block = load<u32>(block)) {
    const oldest = firstIndexFrom(block, since);
    let kept: u32 = 0;
    for (let index: u32 = 0; index < open; index++) {
      const question = <usize>load<u32>(questions + index * 4);
      const answer = searchBlock(block, question, oldest, signatures, signatureBytes);
      store<i32>(question, answer, 4);
      if (answer < 0) store<u32>(questions + kept++ * 4, question);
    }
    open = oldest > 0 ? 0 : kept;
  }
}
