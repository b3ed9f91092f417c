import { type ComponentProps, type MouseEvent, type ReactNode, useId, useRef } from "react";
import { Icon, type IconName } from "./icon.tsx";

type ButtonProps = ComponentProps<"button"> & { kind?: "primary" | "quiet" | "danger"; icon?: IconName };

export function Button({ kind, icon, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${kind ?? ""}`} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** For a control whose row or column already says what it is. */
  hideLabel?: boolean;
}

type Described = { id: string; "aria-describedby"?: string };

export function Field({ label, hint, hideLabel, children }: Labelled & { children(props: Described): ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type InputProps = Labelled & Omit<ComponentProps<"input">, "onChange"> & { onChange?(text: string): void };

export function Input({ label, hint, hideLabel, onChange, ...rest }: InputProps) {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(props) => <input {...props} {...rest} onChange={({ target }) => onChange?.(target.value)} />}
    </Field>
  );
}

export type Option = readonly [value: string, text: string];

interface SelectProps extends Labelled {
  value: string | undefined;
  options: readonly Option[];
  /** The words for choosing nothing, where that is allowed. */
  none?: string;
  onChange(value: string): void;
}

export function Select({ value = "", options, none, onChange, ...labelled }: SelectProps) {
  // A value from an address or a market file need not be one that is on offer.
  const isOffered = value === "" || options.some(([offered]) => offered === value);
  return (
    <Field {...labelled}>
      {(props) => (
        <select {...props} value={value} onChange={({ target }) => onChange(target.value)}>
          {none !== undefined && <option value="">{none}</option>}
          {!isOffered && <option>{value}</option>}
          {options.map(([offered, text]) => (
            <option key={offered} value={offered}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

type ToggleProps = Omit<ComponentProps<"input">, "onChange"> & { onChange?(isOn: boolean): void };

function Toggle({ className, children, onChange, ...rest }: ToggleProps) {
  return (
    <label className={className}>
      <input type="checkbox" {...rest} onChange={({ target }) => onChange?.(target.checked)} />
      <span>{children}</span>
    </label>
  );
}

export const Checkbox = (props: ToggleProps) => <Toggle className="check" {...props} />;
export const Switch = (props: ToggleProps) => <Toggle className="switch" role="switch" {...props} />;
export const ChipToggle = (props: ToggleProps) => <Toggle className="chip-toggle" {...props} />;

export const toggled = <Entry,>(entries: readonly Entry[], entry: Entry, isOn: boolean): Entry[] => [
  ...entries.filter((other) => other !== entry),
  ...(isOn ? [entry] : []),
];

export function RemoveButton({ label, onClick }: { label: string; onClick(click: MouseEvent): void }) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name="close" />
    </button>
  );
}

export function DeleteButton({ what, loses, onDelete }: { what: string; loses: string; onDelete(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const close = () => dialog.current?.close();
  return (
    <>
      <Button kind="danger" onClick={() => dialog.current?.showModal()}>
        Delete {what}
      </Button>
      <dialog ref={dialog} aria-labelledby={id}>
        <div className="stack">
          <h2 id={id}>Delete {what}?</h2>
          <p>{loses} This cannot be undone.</p>
          <div className="actions">
            <Button onClick={close}>Keep it</Button>
            <Button kind="danger" onClickCapture={close} onClick={onDelete}>
              Delete for good
            </Button>
          </div>
        </div>
      </dialog>
    </>
  );
}

interface FormProps {
  onSubmit(): void;
  /** For a long form, which Enter in one of its fields must not send. */
  ignoresEnter?: boolean;
  children: ReactNode;
}

export function Form({ onSubmit, ignoresEnter, children }: FormProps) {
  return (
    <form
      className="stack"
      // The browser cannot point at a fault in a part that is folded away.
      onInvalid={({ target }) => (target as Element).closest("details")?.setAttribute("open", "")}
      onKeyDown={(event) => {
        const isField = event.target instanceof HTMLInputElement && event.target.type !== "file";
        if (ignoresEnter && isField && event.key === "Enter") event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

export function saveText(name: string, text: string | Blob): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
