import { CompsetError, LimitError } from "../../core/errors.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import { outwaitReaders, readRecent } from "../../platform/recent.ts";
import { REMOVE, type RecordKey } from "../../platform/records.ts";
import { MAX_THEME_EDITS } from "../insights/limits.ts";
import { changed, type ThemeChange, type ThemeEdit } from "../insights/themes/edits.ts";
import { openThemes, type StoredTheme } from "../insights/themes/theme-files.ts";
import { READER_ID } from "../reviews/encoding/packed-clauses.ts";
import type { FoundTheme } from "../reviews/themes/find-themes.ts";
import { versionKey } from "./layout.ts";
import { marketKey, marketPartition, type Upload } from "./market-record.ts";

const key = (market: string): RecordKey<{ edits: ThemeEdit[] }> => ({
  partition: marketPartition(market),
  id: "themes",
  format: 1,
});

export async function readThemeEdits(platform: ReadingPlatform, market: string): Promise<readonly ThemeEdit[]> {
  return (await readRecent(platform, key(market)))?.edits ?? [];
}

export async function saveThemeChange(
  platform: ReadingPlatform,
  market: string,
  themes: readonly StoredTheme[] | undefined,
  theme: string,
  change: ThemeChange,
): Promise<ThemeEdit[]> {
  const saved = await platform.records.change(key(market), (stored) => {
    const edits = changed(themes, stored?.edits ?? [], theme, change);
    if (edits.length > MAX_THEME_EDITS)
      throw new LimitError(`Up to ${MAX_THEME_EDITS} themes of a market can be changed.`);
    return edits.length > 0 ? { edits } : REMOVE;
  });
  await outwaitReaders(platform);
  return saved?.edits ?? [];
}

/**
 * The served themes that a build must carry on: all of them if it adds reviews or changes settings. An upload of new
 * files starts afresh, but for the themes that the user has changed.
 */
export async function themesToKeep(
  { data, records }: ReadingPlatform,
  market: string,
  upload: Upload,
): Promise<FoundTheme[]> {
  const served = (await records.get(marketKey(market)))?.served;
  const bytes = served && (await data.get(versionKey(market, served.version, "themes")));
  if (!bytes) return [];
  const { inputs = [], mined = [] } = upload.read ?? {};
  const keepsFiles = upload.announced && inputs.some((files) => "synced" in files);
  const goesOn = keepsFiles || [...inputs, ...mined].some((files) => "upload" in files && files.upload !== upload.id);
  const edits = (await records.get(key(market)))?.edits ?? [];
  const edited = new Set(edits.flatMap(({ id, into = id }) => [id, into]));
  try {
    return openThemes(bytes, READER_ID).filter(({ id }) => goesOn || edited.has(id));
  } catch (error) {
    // A new upload is how a damaged version is put right.
    if (error instanceof CompsetError) return [];
    throw error;
  }
}
