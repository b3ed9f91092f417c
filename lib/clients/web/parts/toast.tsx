import { createStore } from "../store.ts";
import { Icon } from "./icon.tsx";

interface Toast {
  text: string;
  isError?: boolean;
  undo?(): void;
}

const SHOWN_MS = 12_000;
const current = createStore<Toast | undefined>(undefined);

export function toast(shown: Toast): void {
  current.set(shown);
  if (!shown.isError) setTimeout(() => current.get() === shown && current.set(undefined), SHOWN_MS);
}

export function Toasts() {
  const shown = current.use();
  const close = () => current.set(undefined);
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className={shown.isError ? "toast error" : "toast"}>
          <span>{shown.text}</span>
          {shown.undo && (
            <button type="button" onClickCapture={shown.undo} onClick={close}>
              Undo
            </button>
          )}
          <button type="button" aria-label="Dismiss" onClick={close}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
