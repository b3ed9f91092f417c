/** 16MP, 18-55mm, 3-inch, 8x: a measure, where D5200 and 130 are models. */
const MEASURE = /^[\d.-]+(?:mp|x|mm|cm|inch|in|[gtm]b|oz|ml|l|k?g|lbs?|w|v|mah|[gm]?hz|pack|pcs?|megapixels?|p|k)$/;
const UNIT = /^(?:mp|megapixels?|mm|cm|inch|[gtm]b|oz|ml|kg|lbs?|watts?|pack|piece|bed(?:room)?s?)$/;
const WORDS_SEARCHED = 7;

/** The maker and model code at the start of a product's title: `acme w730` for "Acme Zoom DSC-W730/P 16 MP (Pink)". */
export function modelOf(title: string): string | undefined {
  const [maker, ...words] = title
    .slice(0, 200)
    .toLowerCase()
    .split(/[\s,()]+/, WORDS_SEARCHED + 1);
  if (!/^\p{L}/u.test(maker)) return undefined;
  for (const [at, written] of words.entries()) {
    const [word] = written.split("/");
    if (!/\d/.test(word) || word.length < 2 || word.includes(".")) continue;
    if (MEASURE.test(word) || UNIT.test(words[at + 1] ?? "")) continue;
    // A series prefix comes and goes (DSC-W730, W730), but in K-30 the letter is all that tells models apart.
    const code = word.replace(/^[a-z]{3}-(?=[a-z]+\d)/, "").replaceAll("-", "");
    // The last letter of TS5K is a colour.
    return `${maker} ${code.replace(/^([a-z]{2,}\d+)[a-z]$/, "$1")}`;
  }
  return undefined;
}

/** For a model without a digit, such as "Acme Shot N". */
const openingOf = (title: string) => /^\p{L}+ \p{L}+[ -]\p{L}(?= |$)/u.exec(title.toLowerCase())?.[0].replace("-", " ");

/** The positions of titles that name one model, in groups of two or more. */
export function groupByModel(titles: readonly string[]): number[][] {
  const groups = new Map<string, number[]>();
  for (const [at, title] of titles.entries()) {
    const model = modelOf(title) ?? openingOf(title);
    if (model && !groups.get(model)?.push(at)) groups.set(model, [at]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}
