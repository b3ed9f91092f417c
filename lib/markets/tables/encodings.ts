export const ENCODINGS = [
  ...(["utf-8", "utf-16le", "utf-16be", "macintosh", "shift_jis", "euc-kr", "gb18030", "big5", "windows-874"] as const),
  ...(["windows-1250", "windows-1251", "windows-1252", "windows-1253", "windows-1254"] as const),
  ...(["windows-1255", "windows-1256", "windows-1257", "windows-1258"] as const),
] as const;

export type Encoding = (typeof ENCODINGS)[number];
