import { useSyncExternalStore } from "react";

/** A value outside React that components can follow. */
export function createStore<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = (): Value => value;
  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }
  function set(next: Value): void {
    value = next;
    for (const listener of listeners) listener();
  }
  return { get, set, subscribe, use: (): Value => useSyncExternalStore(subscribe, get) };
}
