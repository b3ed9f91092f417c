import { ROW_BYTES, sumNodes } from "./prefix-tree";

const FIELD_BYTES: usize = 32;
const LANES: u32 = 16;

/*
 * A plan is: rough rows | bytes in one | words | fields | their end | sums. All but the second are addresses.
 * A field is: the address of its words | shift | mask | the address of its values | scale | cap.
 */

/** Copies the rough rows of four items to `words`, so that each row there holds one word of every item. */
function gatherFour(rows: usize, rough: usize, roughBytes: u32, words: usize): void {
  const a = rough + load<u32>(rows) * roughBytes;
  const b = rough + load<u32>(rows, 4) * roughBytes;
  const c = rough + load<u32>(rows, 8) * roughBytes;
  const d = rough + load<u32>(rows, 12) * roughBytes;
  for (let at: u32 = 0, out = words; at < roughBytes; at += 16, out += 4 * ROW_BYTES) {
    const ofA = v128.load(a + at);
    const ofB = v128.load(b + at);
    const ofC = v128.load(c + at);
    const ofD = v128.load(d + at);
    const lowAB = i32x4.shuffle(ofA, ofB, 0, 4, 1, 5);
    const lowCD = i32x4.shuffle(ofC, ofD, 0, 4, 1, 5);
    const highAB = i32x4.shuffle(ofA, ofB, 2, 6, 3, 7);
    const highCD = i32x4.shuffle(ofC, ofD, 2, 6, 3, 7);
    v128.store(out, i64x2.shuffle(lowAB, lowCD, 0, 2));
    v128.store(out, i64x2.shuffle(lowAB, lowCD, 1, 3), ROW_BYTES);
    v128.store(out, i64x2.shuffle(highAB, highCD, 0, 2), 2 * ROW_BYTES);
    v128.store(out, i64x2.shuffle(highAB, highCD, 1, 3), 3 * ROW_BYTES);
  }
}

function unpackFour(words: usize, shift: i32, mask: v128, scale: v128, cap: v128): v128 {
  const root = f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(v128.load(words), shift), mask));
  return f32x4.pmin(f32x4.mul(f32x4.mul(root, root), scale), cap);
}

function unpack(field: usize): void {
  const words = <usize>load<u32>(field);
  const shift = load<i32>(field, 4);
  const mask = v128.load32_splat(field, 8);
  const values = <usize>load<u32>(field, 12);
  const scale = v128.load32_splat(field, 16);
  const cap = v128.load32_splat(field, 20);
  v128.store(values, unpackFour(words, shift, mask, scale, cap));
  v128.store(values, unpackFour(words + 16, shift, mask, scale, cap), 16);
  v128.store(values, unpackFour(words + 32, shift, mask, scale, cap), 32);
  v128.store(values, unpackFour(words + 48, shift, mask, scale, cap), 48);
}

/**
 * Adds `allowance` × the sum over one tier, and `offset`, to the bound of each row. It keeps, at the front of both
 * lists, the rows whose bound is at least `base` + `slope` × reach, and returns their number. The list of rows is read
 * up to a multiple of 16.
 */
export function estimate(
  plan: usize,
  first: usize,
  end: usize,
  rows: usize,
  bounds: usize,
  count: u32,
  allowance: f64,
  offset: f64,
  base: f64,
  slope: f64,
): u32 {
  const words = <usize>load<u32>(plan, 8);
  const fieldsEnd = <usize>load<u32>(plan, 16);
  const sums = <usize>load<u32>(plan, 20);
  let kept: u32 = 0;
  for (let batch: u32 = 0; batch < count; batch += LANES) {
    for (let lane: u32 = 0; lane < LANES; lane += 4) {
      gatherFour(rows + (batch + lane) * 4, load<u32>(plan), load<u32>(plan, 4), words + lane * 4);
    }
    for (let field = <usize>load<u32>(plan, 12); field < fieldsEnd; field += FIELD_BYTES) unpack(field);
    sumNodes<f32>(first, end, sums);
    for (let lane: u32 = 0, lanes = min(LANES, count - batch); lane < lanes; lane++) {
      const bound = load<f64>(bounds + (batch + lane) * 8) + offset + allowance * <f64>load<f32>(sums + lane * 4);
      store<u32>(rows + kept * 4, load<u32>(rows + (batch + lane) * 4));
      store<f64>(bounds + kept * 8, bound);
      // A rough row starts with its reach, negated.
      kept += <u32>(bound >= base - slope * <f64>load<f32>(words + lane * 4));
    }
  }
  return kept;
}
