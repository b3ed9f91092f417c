export const ROW_BYTES: usize = 64;
const NODE_BYTES: usize = 16;

/** Lowers the values in each row to that row's cap. */
export function applyCaps(rows: usize, caps: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = rows + index * ROW_BYTES;
    const cap = v128.load64_splat(caps + index * 8);
    v128.store(row, f64x2.pmin(v128.load(row), cap));
    v128.store(row, f64x2.pmin(v128.load(row, 16), cap), 16);
    v128.store(row, f64x2.pmin(v128.load(row, 32), cap), 32);
    v128.store(row, f64x2.pmin(v128.load(row, 48), cap), 48);
  }
}

/**
 * Sums share × product of values over one tier of the prefix tree, for a row of items at once.
 *
 * A row is eight doubles or 16 singles. A node holds the address of its need's row, the address of the row
 * with its parent's product, and its share. Nodes come parent first, and each writes its product to the next row.
 */
export function sumNodes<Float>(first: usize, end: usize, sums: usize): void {
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (let node = first; node < end; node += NODE_BYTES) {
    const values = <usize>load<u32>(node);
    const parent = <usize>load<u32>(node, 4);
    const share = v128.load_splat<Float>(node, 8);
    const product0 = v128.mul<Float>(v128.load(parent), v128.load(values));
    const product1 = v128.mul<Float>(v128.load(parent, 16), v128.load(values, 16));
    const product2 = v128.mul<Float>(v128.load(parent, 32), v128.load(values, 32));
    const product3 = v128.mul<Float>(v128.load(parent, 48), v128.load(values, 48));
    v128.store(parent, product0, ROW_BYTES);
    v128.store(parent, product1, ROW_BYTES + 16);
    v128.store(parent, product2, ROW_BYTES + 32);
    v128.store(parent, product3, ROW_BYTES + 48);
    sum0 = v128.add<Float>(sum0, v128.mul<Float>(share, product0));
    sum1 = v128.add<Float>(sum1, v128.mul<Float>(share, product1));
    sum2 = v128.add<Float>(sum2, v128.mul<Float>(share, product2));
    sum3 = v128.add<Float>(sum3, v128.mul<Float>(share, product3));
  }
  v128.store(sums, sum0);
  v128.store(sums, sum1, 16);
  v128.store(sums, sum2, 32);
  v128.store(sums, sum3, 48);
}

export function sumTier(first: usize, end: usize, sums: usize): void {
  sumNodes<f64>(first, end, sums);
}

/**
 * For each need, sums over its segments w = share × product of values, and w × the sum of the segment's shortfalls.
 *
 * It works on a second set of rows, `shift` bytes after those that the nodes name. A need's row starts with its value
 * and shortfall, and the two sums are added to the next two doubles. `scratch` has 16 bytes for each node.
 */
export function weighNeeds(first: usize, end: usize, shift: usize, scratch: usize): void {
  for (let node = first; node < end; node += NODE_BYTES) {
    const need = shift + load<u32>(node);
    const parent = shift + load<u32>(node, 4);
    const product = load<f64>(parent) * load<f64>(need);
    const shortfall = load<f64>(parent, 8) + load<f64>(need, 8);
    const covered = product * load<f64>(node, 8);
    store<f64>(parent, product, ROW_BYTES);
    store<f64>(parent, shortfall, ROW_BYTES + 8);
    store<f64>(scratch + node - first, covered);
    store<f64>(scratch + node - first, covered * shortfall, 8);
  }
  // Backwards, children come first, and leave their sums in their parent's row.
  for (let node = end - NODE_BYTES; node >= first; node -= NODE_BYTES) {
    const need = shift + load<u32>(node);
    const parent = shift + load<u32>(node, 4);
    const sums = f64x2.add(v128.load(scratch + node - first), v128.load(parent, ROW_BYTES + 16));
    v128.store(parent, f64x2.splat(0), ROW_BYTES + 16);
    v128.store(parent, f64x2.add(v128.load(parent, 16), sums), 16);
    v128.store(need, f64x2.add(v128.load(need, 16), sums), 16);
  }
}
