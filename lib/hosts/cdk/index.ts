export { Compset } from "./compset.ts";
export type { CompsetProps, JwtIssuer } from "./props.ts";
export { CompsetStack } from "./stack.ts";
