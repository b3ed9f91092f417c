import { dominates } from "./host";

/*
 * A shelf is a chain of blocks, newest first. A block is:
 *
 *   older block | capacity | count | unused | item numbers | for each bit of the signature, a plane of capacity bits
 *
 * Planes are filled in for each complete group of 128 items. The items after that are checked by their signatures.
 */
const HEADER_BYTES: usize = 16;
const GROUP: u32 = 128;

function itemAt(block: usize, index: u32): u32 {
  return load<u32>(block + index * 4, HEADER_BYTES);
}

function fillPlanes(block: usize, first: u32, signatures: usize, signatureBytes: u32, scratch: usize): void {
  const capacity = load<u32>(block, 4);
  const planeBytes = capacity >> 3;
  for (let start = first; start < first + GROUP; start += 16) {
    for (let lane: u32 = 0; lane < 16; lane++) {
      const signature = signatures + itemAt(block, start + lane) * signatureBytes;
      for (let byte: u32 = 0; byte < signatureBytes; byte++) {
        store<u8>(scratch + byte * 16 + lane, load<u8>(signature + byte));
      }
    }
    const planes = block + HEADER_BYTES + capacity * 4 + (start >> 3);
    for (let byte: u32 = 0; byte < signatureBytes; byte++) {
      let bits = v128.load(scratch + byte * 16);
      for (let bit = 7; bit >= 0; bit--) {
        store<u16>(planes + (byte * 8 + bit) * planeBytes, i8x16.bitmask(bits));
        bits = i8x16.add(bits, bits);
      }
    }
  }
}

/** Returns whether the block is now full. `scratch` has 16 bytes for each byte of a signature. */
export function appendToBlock(block: usize, item: u32, signatures: usize, signatureBytes: u32, scratch: usize): bool {
  const count = load<u32>(block, 8) + 1;
  store<u32>(block + (count - 1) * 4, item, HEADER_BYTES);
  store<u32>(block, count, 8);
  if (count % GROUP === 0) fillPlanes(block, count - GROUP, signatures, signatureBytes, scratch);
  return count === load<u32>(block, 4);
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

function searchPlanes(block: usize, item: u32, asked: usize, askedCount: u32): i32 {
  const capacity = load<u32>(block, 4);
  const planeBytes = capacity >> 3;
  const planes = block + HEADER_BYTES + capacity * 4;
  const plane0 = planes + load<u32>(asked) * planeBytes;
  const plane1 = planes + load<u32>(asked, 4) * planeBytes;
  const plane2 = planes + load<u32>(asked, 8) * planeBytes;
  const plane3 = planes + load<u32>(asked, 12) * planeBytes;
  const plane4 = planes + load<u32>(asked, 16) * planeBytes;
  const plane5 = planes + load<u32>(asked, 20) * planeBytes;
  const plane6 = planes + load<u32>(asked, 24) * planeBytes;
  const plane7 = planes + load<u32>(asked, 28) * planeBytes;
  for (let offset = <i32>(load<u32>(block, 8) / GROUP) * 16 - 16; offset >= 0; offset -= 16) {
    let bits = v128.and(v128.load(plane0 + offset), v128.load(plane1 + offset));
    bits = v128.and(bits, v128.and(v128.load(plane2 + offset), v128.load(plane3 + offset)));
    bits = v128.and(bits, v128.and(v128.load(plane4 + offset), v128.load(plane5 + offset)));
    bits = v128.and(bits, v128.and(v128.load(plane6 + offset), v128.load(plane7 + offset)));
    if (!v128.any_true(bits)) continue;
    for (let next = asked + 32; next < asked + askedCount * 4 && v128.any_true(bits); next += 16) {
      bits = v128.and(bits, v128.load(planes + offset + load<u32>(next) * planeBytes));
      bits = v128.and(bits, v128.load(planes + offset + load<u32>(next, 4) * planeBytes));
      bits = v128.and(bits, v128.load(planes + offset + load<u32>(next, 8) * planeBytes));
      bits = v128.and(bits, v128.load(planes + offset + load<u32>(next, 12) * planeBytes));
    }
    let found = firstDominator(block, offset * 8 + 64, i64x2.extract_lane(bits, 1), item);
    if (found < 0) found = firstDominator(block, offset * 8, i64x2.extract_lane(bits, 0), item);
    if (found >= 0) return found;
  }
  return -1;
}

/**
 * One of the newest items on the shelf that dominates `item`, or -1. `asked` lists the planes that a dominator must be
 * on, rarest first: at least eight, and a multiple of four.
 */
export function findDominator(
  shelf: usize,
  item: u32,
  asked: usize,
  askedCount: u32,
  signatures: usize,
  signatureBytes: u32,
): i32 {
  const signature = signatures + item * signatureBytes;
  for (let block = shelf; block; block = load<u32>(block)) {
    const count = load<u32>(block, 8);
    for (let index = count; index > count - (count % GROUP); index--) {
      const candidate = itemAt(block, index - 1);
      if (covers(signatures + candidate * signatureBytes, signature, signatureBytes) && dominates(candidate, item)) {
        return candidate;
      }
    }
    const found = count < GROUP ? -1 : searchPlanes(block, item, asked, askedCount);
    if (found >= 0) return found;
  }
  return -1;
}
