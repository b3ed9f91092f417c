export { sumTier } from "./prefix-tree";
export { appendToBlock, findDominator } from "./shelf";
export { sift } from "./sift";
