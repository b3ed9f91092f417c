/** What is left of a heading when letter case, spacing and accents' composition are set aside. */
export const columnKey = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\u200b]+/g, "");
