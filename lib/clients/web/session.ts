import { createContext, use } from "react";
import { createStore } from "./store.ts";

const KEY = "compset.token";

export interface Session {
  token?: string;
  /** The service turned the last token down. */
  refused?: boolean;
}

const saved = (): Session => ({ token: sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined });

export const session = createStore(saved());

// Signing in or out in another tab.
addEventListener("storage", ({ key }) => key === KEY && session.set(saved()));

export function signOut({ refused = false } = {}): void {
  sessionStorage.clear();
  localStorage.removeItem(KEY);
  session.set({ refused });
}

export function signIn(token: string, { stay }: { stay: boolean }): void {
  sessionStorage.removeItem(KEY);
  (stay ? localStorage : sessionStorage).setItem(KEY, token);
  session.set({ token });
}

export const MayEdit = createContext(false);
export const useMayEdit = (): boolean => use(MayEdit);
