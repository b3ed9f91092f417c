import { createStore } from "../store.ts";

type Scheme = "light" | "dark";

const KEY = "compset.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const ofSystem = (): Scheme => (prefersDark.matches ? "dark" : "light");

export const theme = createStore<Scheme>(ofSystem());

function apply(): void {
  const scheme = (localStorage.getItem(KEY) as Scheme | null) ?? ofSystem();
  document.documentElement.dataset.theme = scheme;
  theme.set(scheme);
}

/** Choosing the system's own scheme goes back to following the system. */
export function chooseTheme(scheme: Scheme): void {
  if (scheme === ofSystem()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, scheme);
  apply();
}

prefersDark.addEventListener("change", apply);
apply();
