const PATHS = {
  arrow: "M4 10h12M11 5l5 5-5 5",
  check: "M4 10.5l4 4 8-9",
  close: "M5 5l10 10M15 5L5 15",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  external: "M8 5H4v11h11v-4M11 4h5v5M16 4l-7 7",
  eye: "M2 10c2-3.5 4.5-5.5 8-5.5s6 2 8 5.5c-2 3.5-4.5 5.5-8 5.5s-6-2-8-5.5zM10 8a2 2 0 100 4 2 2 0 000-4z",
  moon: "M16.5 12A7 7 0 018 3.5a7 7 0 108.5 8.5z",
  plus: "M10 4v12M4 10h12",
  search: "M9 3.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM13 13l4 4",
  sliders: "M3 6h14M3 14h14M7 3.5v5M13 11.5v5",
  sun: "M10 7a3 3 0 100 6 3 3 0 000-6zM10 2v2M10 16v2M2 10h2M16 10h2M4.5 4.5l1 1M14.5 14.5l1 1M4.5 15.5l1-1M14.5 5.5l1-1",
  swap: "M4 7h12l-3-3M16 13H4l3 3",
  upload: "M10 13V3M6 7l4-4 4 4M4 17h12",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Logo() {
  return (
    <svg className="logo" viewBox="0 0 32 32" aria-hidden="true">
      <circle cx="11.5" cy="16" r="10" />
      <circle cx="20.5" cy="16" r="10" />
    </svg>
  );
}
