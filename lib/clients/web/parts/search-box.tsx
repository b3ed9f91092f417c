import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { Icon } from "./icon.tsx";
import { STEADY } from "./queries.ts";
import { useThrottled } from "./throttle.ts";

export interface Match {
  id: string;
  name: string;
  detail: string;
}

interface SearchBoxProps {
  label: string;
  /** Tells this box's matches from another's. */
  source: unknown;
  search(typed: string, signal: AbortSignal): Promise<Match[]>;
  onPick(match: Match): void;
}

const scrollTo = (option: HTMLElement | null): void => option?.scrollIntoView({ block: "nearest" });

/** A combobox that searches as the user types. */
export function SearchBox({ label, source, search, onPick }: SearchBoxProps) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(0);
  const [wantsPick, setWantsPick] = useState(false);
  const asked = useThrottled(typed.trim(), 120);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["search", source, asked],
    queryFn: ({ signal }) => search(asked, signal),
    enabled: isOpen,
    ...STEADY,
  });
  const matches = data ?? [];
  const isCurrent = data !== undefined && !isPlaceholderData && asked === typed.trim();
  const isListed = isOpen && matches.length > 0;

  function pick(match: Match): void {
    setTyped("");
    setActive(0);
    setOpen(false);
    onPick(match);
  }

  // Enter waits for the matches of all that was typed, or a quick typist would get a match for half of it.
  useEffect(() => {
    if (!wantsPick || !isCurrent) return;
    setWantsPick(false);
    if (matches[active]) pick(matches[active]);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (isListed) setActive((active + (event.key === "ArrowUp" ? matches.length - 1 : 1)) % matches.length);
      setOpen(true);
    } else if (event.key === "Enter") setWantsPick(isOpen);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
  }

  return (
    <div className="search">
      <Icon name="search" />
      <input
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={isListed}
        aria-controls={id}
        aria-activedescendant={isListed ? `${id}-${active}` : undefined}
        placeholder={label}
        autoComplete="off"
        spellCheck={false}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setActive(0);
          setWantsPick(false);
          setOpen(true);
        }}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      <div id={id} className="matches" role="listbox" aria-label="Matches" hidden={!isListed}>
        {matches.map((match, at) => (
          <div
            key={match.id}
            id={`${id}-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === active}
            ref={isListed && at === active ? scrollTo : undefined}
            onMouseDown={(event) => {
              event.preventDefault();
              pick(match);
            }}
          >
            <span>{match.name}</span>
            <small>{match.detail}</small>
          </div>
        ))}
      </div>
      {isOpen && !isListed && (
        <p className="matches muted" role="status">
          {error?.message ?? (isCurrent ? "Nothing has that name." : "Searching…")}
        </p>
      )}
    </div>
  );
}
