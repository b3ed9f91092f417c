import { type ReactNode, useState } from "react";
import { RemoveButton } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { sizeText } from "../words.ts";
import type { ByRole, Role } from "./market-file.ts";

const SLOTS = {
  items: { title: "Items", about: "One row for each hotel, restaurant or product" },
  reviews: { title: "Reviews", about: "One row for each review, with the item that it is about" },
  segments: { title: "Searches or survey", about: "What customers asked for, and how many" },
};

interface ChooserProps {
  label: string;
  multiple?: boolean;
  onFiles(files: File[]): void;
  children: ReactNode;
}

function Chooser({ label, multiple, onFiles, children }: ChooserProps) {
  return (
    <label className="button">
      {children}
      <input
        type="file"
        className="unseen"
        aria-label={label}
        multiple={multiple}
        onChange={({ target }) => {
          const chosen = [...(target.files ?? [])];
          // Or the same file, put right and chosen again, would raise no event.
          target.value = "";
          if (chosen.length > 0) onFiles(chosen);
        }}
      />
    </label>
  );
}

export function DropZone({ onFiles }: { onFiles(files: File[]): void }) {
  const [isOver, setOver] = useState(false);
  return (
    <section
      className={isOver ? "drop over" : "drop"}
      aria-label="Drop your files here"
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        onFiles([...event.dataTransfer.files]);
      }}
    >
      <Icon name="upload" />
      <strong>Drop your files here</strong>
      <p className="muted">CSV, Excel or JSON, gzipped or not. If you have a market file, drop that in too.</p>
      <Chooser label="Choose files" multiple onFiles={onFiles}>
        Choose files
      </Chooser>
    </section>
  );
}

export function ChosenFile({
  title,
  file,
  about,
  children,
}: {
  title: string;
  file?: File;
  about?: string;
  children: ReactNode;
}) {
  return (
    <li>
      <span className={file ? "tick done" : "tick"}>{file && <Icon name="check" />}</span>
      <div>
        <strong>{title}</strong>
        <small>{file ? `${file.name} · ${sizeText(file.size)}` : about}</small>
      </div>
      {children}
    </li>
  );
}

interface FileSlotsProps {
  roles: readonly Role[];
  files: ByRole<File>;
  /** The names of the tables that must be there. */
  expected: ByRole<string>;
  onChange(files: ByRole<File>): void;
  children?: ReactNode;
}

export function FileSlots({ roles, files, expected, onChange, children }: FileSlotsProps) {
  return (
    <ul className="rows slots">
      {roles.map((role) => {
        const { title, about } = SLOTS[role];
        const file = files[role];
        const verb = file ? "Replace" : "Choose";
        const isOptional = role === "segments" && !expected.segments;
        return (
          <ChosenFile
            key={role}
            title={isOptional ? `${title} (optional)` : title}
            file={file}
            about={expected[role] ? `Choose ${expected[role]}, or a file like it` : about}
          >
            {file && (
              <RemoveButton label={`Remove ${file.name}`} onClick={() => onChange({ ...files, [role]: undefined })} />
            )}
            <Chooser label={`${verb}: ${title}`} onFiles={([chosen]) => onChange({ ...files, [role]: chosen })}>
              {verb}
            </Chooser>
          </ChosenFile>
        );
      })}
      {children}
    </ul>
  );
}
