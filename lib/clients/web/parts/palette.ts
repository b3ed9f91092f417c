const COLOURS = ["accent", "rival", "other", "ink", "muted", "line", "surface"] as const;

export type Palette = Record<(typeof COLOURS)[number], string>;

/** A canvas knows nothing of style sheets, so the colours are read from the element. */
export function paletteOf(element: HTMLElement): Palette {
  const entries = COLOURS.map((name) => {
    element.style.color = `var(--${name})`;
    return [name, getComputedStyle(element).color];
  });
  return Object.fromEntries(entries);
}
