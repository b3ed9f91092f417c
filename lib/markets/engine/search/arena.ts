import { KERNELS_BASE64 } from "./kernels.generated.ts";

/** The functions of assembly/index.ts, which describe their arguments. */
export interface Kernels {
  applyCaps(rows: number, caps: number, count: number): void;
  sumTier(first: number, end: number, sums: number): void;
  weighNeeds(first: number, end: number, shift: number, scratch: number): void;
  estimate(
    plan: number,
    first: number,
    end: number,
    rows: number,
    bounds: number,
    count: number,
    allowance: number,
    offset: number,
    base: number,
    slope: number,
  ): number;
  countAllValues(plan: number, steps: number, stripe: number): void;
  sift(plan: number, steps: number, stripe: number, mostLoss: number, out: number): number;
  appendToBlock(block: number, item: number, signatures: number, signatureBytes: number, scratch: number): number;
  findDominators(
    list: number,
    questions: number,
    count: number,
    since: number,
    signatures: number,
    signatureBytes: number,
  ): void;
}

const PAGE_BYTES = 65_536;
const MOST_SPARE_BYTES = 2 ** 27;
export const CACHE_LINE_BYTES = 64;
const compiled = new WebAssembly.Module(Buffer.from(KERNELS_BASE64, "base64"));

/** The kernels with a memory of their own, which the garbage collector frees along with its owner. */
export class Arena {
  readonly kernels: Kernels;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private size = PAGE_BYTES;
  // Address 0 stands for "none".
  private used = CACHE_LINE_BYTES;

  constructor(dominates: (candidate: number, item: number) => boolean = () => false) {
    const imports = { env: { memory: this.memory }, host: { dominates } };
    this.kernels = new WebAssembly.Instance(compiled, imports).exports as unknown as Kernels;
  }

  get buffer(): ArrayBuffer {
    return this.memory.buffer;
  }

  /** Returns the address of zeroed memory. It may empty every view made on `buffer` so far. */
  allocate(bytes: number): number {
    const address = this.used;
    const rounded = Math.ceil(bytes / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    this.reserve(rounded);
    this.used += rounded;
    return address;
  }

  /** Makes room ahead. Each growth may set off a full garbage collection, and pages cost nothing until they are touched. */
  reserve(bytes: number): void {
    const lacking = this.used + bytes - this.size;
    if (lacking <= 0) return;
    const pages = Math.ceil(Math.max(lacking, Math.min(this.size, MOST_SPARE_BYTES)) / PAGE_BYTES);
    this.memory.grow(pages);
    this.size += pages * PAGE_BYTES;
  }
}
