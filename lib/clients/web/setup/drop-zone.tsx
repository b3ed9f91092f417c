import { type ReactNode, useState } from "react";
import { Icon } from "../parts/icon.tsx";

interface ChooserProps {
  label: string;
  multiple?: boolean;
  onFiles(files: File[]): void;
  children: ReactNode;
}

export function Chooser({ label, multiple, onFiles, children }: ChooserProps) {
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

export function DropZone({ onFiles, children }: { onFiles(files: File[]): void; children: ReactNode }) {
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
      <p className="muted">{children}</p>
      <Chooser label="Choose files" multiple onFiles={onFiles}>
        Choose files
      </Chooser>
    </section>
  );
}
