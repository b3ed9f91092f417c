const ROW_BYTES: usize = 64;
const NODE_BYTES: usize = 16;

/**
 * Sums share × product of values over one tier of the prefix tree, for eight items at once.
 *
 * A row is eight doubles, one for each item. A node holds the address of its need's row, the address of the row
 * with its parent's product, and its share. Nodes come parent first, and each writes its product to the next row.
 */
export function sumTier(first: usize, end: usize, sums: usize): void {
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (let node = first; node < end; node += NODE_BYTES) {
    const values = <usize>load<u32>(node);
    const parent = <usize>load<u32>(node, 4);
    const share = v128.load64_splat(node, 8);
    const product0 = f64x2.mul(v128.load(parent), v128.load(values));
    const product1 = f64x2.mul(v128.load(parent, 16), v128.load(values, 16));
    const product2 = f64x2.mul(v128.load(parent, 32), v128.load(values, 32));
    const product3 = f64x2.mul(v128.load(parent, 48), v128.load(values, 48));
    v128.store(parent, product0, ROW_BYTES);
    v128.store(parent, product1, ROW_BYTES + 16);
    v128.store(parent, product2, ROW_BYTES + 32);
    v128.store(parent, product3, ROW_BYTES + 48);
    sum0 = f64x2.add(sum0, f64x2.mul(share, product0));
    sum1 = f64x2.add(sum1, f64x2.mul(share, product1));
    sum2 = f64x2.add(sum2, f64x2.mul(share, product2));
    sum3 = f64x2.add(sum3, f64x2.mul(share, product3));
  }
  v128.store(sums, sum0);
  v128.store(sums, sum1, 16);
  v128.store(sums, sum2, 32);
  v128.store(sums, sum3, 48);
}
