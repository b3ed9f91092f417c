import { columnKey } from "../../../core/column-key.ts";
import { InputError, NotFoundError } from "../../../core/errors.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { listed, quoted } from "../../../core/wording.ts";
import { NO_THEME, type StoredTheme } from "./theme-files.ts";

/** What a user has changed about a theme. It goes by id, so it outlives uploads. */
export interface ThemeEdit {
  id: string;
  name?: string;
  hidden?: boolean;
  /** The id of the theme that its sentences now count for. */
  into?: string;
}

export type EditedTheme = StoredTheme & ThemeEdit & { name: string };

export interface EditedThemes {
  /** In the order of the stored themes. */
  all: EditedTheme[];
  /** For each, the position of the theme that it counts for, or NO_THEME if that is hidden. */
  shownAs: number[];
}

/** A merge lapses while its target is not among the themes. */
export function withEdits(stored: readonly StoredTheme[] = [], edits: readonly ThemeEdit[] = []): EditedThemes {
  const positions = new Map(stored.map(({ id }, at) => [id, at]));
  const editsById = new Map(edits.map((edit) => [edit.id, edit]));
  const all = stored.map((theme): EditedTheme => {
    const { name = theme.name, hidden, into = "" } = editsById.get(theme.id) ?? {};
    return { ...theme, name, hidden, into: positions.has(into) ? into : undefined };
  });
  const shownAs = all.map(({ hidden, into }, at) => {
    const target = positions.get(into ?? "") ?? at;
    return hidden || all[target].hidden ? NO_THEME : target;
  });
  return { all, shownAs };
}

/** The position of the theme with this id or name. */
export function themeNamed({ all }: EditedThemes, wanted: string): number {
  const byId = all.findIndex(({ id }) => id === wanted);
  if (byId >= 0) return byId;
  const named = all.filter(({ name }) => columnKey(name) === columnKey(wanted));
  if (named.length === 1) return all.indexOf(named[0]);
  if (named.length > 1)
    throw new InputError(
      `Several themes are called ${quoted(wanted)}. Their ids are ${listed(named.map(({ id }) => id))}.`,
    );
  const names = all.map(({ name }) => name);
  throw new NotFoundError(`The market has no theme ${quoted(wanted)}.${didYouMean(wanted, names)}`);
}

/** Whatever is left out stays as it is, and null undoes an edit. */
export interface ThemeChange {
  name?: string | null;
  hidden?: boolean;
  into?: string | null;
}

function targetOf({ all }: EditedThemes, theme: EditedTheme, at: number): string {
  const { id, into = id, sign } = all[at];
  if (into === theme.id) throw new InputError("A theme can't be merged into itself, nor into one of its own parts.");
  if (sign !== theme.sign) throw new InputError("Praise and a complaint can't be merged.");
  return into;
}

/** The edits after one more. A merge takes the theme's own parts along, so that no chain forms. */
export function changed(
  stored: readonly StoredTheme[] | undefined,
  edits: readonly ThemeEdit[],
  wanted: string,
  change: ThemeChange,
): ThemeEdit[] {
  const themes = withEdits(stored, edits);
  const theme = themes.all[themeNamed(themes, wanted)];
  const before = edits.find(({ id }) => id === theme.id);
  const { name = before?.name, hidden = before?.hidden } = change;
  const target = change.into ? targetOf(themes, theme, themeNamed(themes, change.into)) : undefined;
  const into = change.into === undefined ? before?.into : target;
  const others = edits.filter((edit) => edit !== before);
  return [
    ...others.map((edit) => (target && edit.into === theme.id ? { ...edit, into: target } : edit)),
    ...(name || hidden || into ? [{ id: theme.id, name: name ?? undefined, hidden, into }] : []),
  ];
}
