const STEP_BYTES: usize = 32;
const COLUMNS_PER_CHECK = 4;

function addLow(losses: v128, table: v128, codes: v128, nibble: v128): v128 {
  return i8x16.add_sat_u(losses, i8x16.swizzle(table, v128.and(codes, nibble)));
}

function addHigh(losses: v128, table: v128, codes: v128, nibble: v128): v128 {
  return addLow(losses, table, i16x8.shr_u(codes, 4), nibble);
}

function within(losses: v128, limit: v128): v128 {
  return i8x16.eq(i8x16.min_u(losses, limit), losses);
}

function listWithin(losses: v128, limit: v128, firstItem: u32, out: usize, scratch: usize): usize {
  let next = out;
  v128.store(scratch, losses);
  for (let mask = i8x16.bitmask(within(losses, limit)); mask; mask &= mask - 1) {
    const lane = <u32>ctz(mask);
    store<u16>(next, ((<u32>load<u8>(scratch + lane)) << 8) | (firstItem + lane));
    next += 2;
  }
  return next;
}

/**
 * Writes a stripe's codes for a pairwise need to `out`: how many of some values each item has, shifted right and rounded
 * up. A value's bitset has 16 bytes for each stripe, in which item 16 × b + i is bit b of byte i.
 */
function countValues(bitsets: usize, valueCount: u32, shift: i32, stripe: u32, out: usize): void {
  const one = i8x16.splat(1);
  const nibble = i8x16.splat(15);
  for (let half = 0; half < 8; half += 4) {
    let count0 = i8x16.splat(<i8>(((<i32>1) << shift) - 1));
    let count1 = count0;
    let count2 = count0;
    let count3 = count0;
    for (let at = bitsets; at < bitsets + valueCount * 4; at += 4) {
      const bits = i16x8.shr_u(v128.load(load<u32>(at) + stripe * 16), half);
      count0 = i8x16.add(count0, v128.and(bits, one));
      count1 = i8x16.add(count1, v128.and(i16x8.shr_u(bits, 1), one));
      count2 = i8x16.add(count2, v128.and(i16x8.shr_u(bits, 2), one));
      count3 = i8x16.add(count3, v128.and(i16x8.shr_u(bits, 3), one));
    }
    pushCodes(out, v128.and(i16x8.shr_u(count0, shift), nibble), nibble);
    pushCodes(out + 16, v128.and(i16x8.shr_u(count1, shift), nibble), nibble);
    pushCodes(out + 32, v128.and(i16x8.shr_u(count2, shift), nibble), nibble);
    pushCodes(out + 48, v128.and(i16x8.shr_u(count3, shift), nibble), nibble);
  }
}

/** Moves the high half of each byte down, and puts a code in its place. */
function pushCodes(out: usize, codes: v128, nibble: v128): void {
  v128.store(out, v128.or(v128.and(i16x8.shr_u(v128.load(out), 4), nibble), i16x8.shl(codes, 4)));
}

/** Makes a stripe's codes for each step that has values to count. Its column is followed by their bitsets' addresses. */
export function countAllValues(plan: usize, steps: u32, stripe: u32): void {
  for (let entry = plan; entry < plan + steps * STEP_BYTES; entry += STEP_BYTES) {
    const column = <usize>load<u32>(entry, 16);
    const valueCount = load<u32>(entry, 24);
    if (valueCount > 0) countValues(column + 64, valueCount, load<i32>(entry, 28), stripe, column);
  }
}

/**
 * Adds up the losses of a stripe's 128 items, and lists those within the limit as (loss << 8 | item).
 *
 * A step of the plan is: the loss for each of 16 codes | the address of a column | its bytes for each stripe | a count of
 * values | a shift. A stripe's codes take 64 bytes: item i is the low half of byte i, and item 64 + i is its high half.
 * `out` has room for 128 entries and 16 bytes more.
 */
export function sift(plan: usize, steps: i32, stripe: u32, mostLoss: u32, out: usize): i32 {
  const limit = i8x16.splat(<i8>mostLoss);
  const nibble = i8x16.splat(15);
  let low0 = i8x16.splat(0);
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = low0;
  let high1 = low0;
  let high2 = low0;
  let high3 = low0;
  for (let step = 1; step <= steps; step++) {
    const entry = plan + <usize>(step - 1) * STEP_BYTES;
    const codes = <usize>load<u32>(entry, 16) + stripe * load<u32>(entry, 20);
    const table = v128.load(entry);
    const codes0 = v128.load(codes);
    low0 = addLow(low0, table, codes0, nibble);
    high0 = addHigh(high0, table, codes0, nibble);
    const codes1 = v128.load(codes, 16);
    low1 = addLow(low1, table, codes1, nibble);
    high1 = addHigh(high1, table, codes1, nibble);
    const codes2 = v128.load(codes, 32);
    low2 = addLow(low2, table, codes2, nibble);
    high2 = addHigh(high2, table, codes2, nibble);
    const codes3 = v128.load(codes, 48);
    low3 = addLow(low3, table, codes3, nibble);
    high3 = addHigh(high3, table, codes3, nibble);
    if ((step & (COLUMNS_PER_CHECK - 1)) === 0 || step === steps) {
      const leastLow = i8x16.min_u(i8x16.min_u(low0, low1), i8x16.min_u(low2, low3));
      const leastHigh = i8x16.min_u(i8x16.min_u(high0, high1), i8x16.min_u(high2, high3));
      if (!v128.any_true(within(i8x16.min_u(leastLow, leastHigh), limit))) return 0;
    }
  }
  const scratch = out + 256;
  let next = listWithin(low0, limit, 0, out, scratch);
  next = listWithin(low1, limit, 16, next, scratch);
  next = listWithin(low2, limit, 32, next, scratch);
  next = listWithin(low3, limit, 48, next, scratch);
  next = listWithin(high0, limit, 64, next, scratch);
  next = listWithin(high1, limit, 80, next, scratch);
  next = listWithin(high2, limit, 96, next, scratch);
  next = listWithin(high3, limit, 112, next, scratch);
  return <i32>((next - out) >> 1);
}
