/** The exact test, which the caller supplies: signatures only say that one item may dominate another. */
export declare function dominates(candidate: i32, item: i32): bool;
