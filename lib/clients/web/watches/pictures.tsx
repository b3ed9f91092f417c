import { useState } from "react";
import type { SiteReport } from "../../../watches/service/schemas.ts";
import { useGet } from "../parts/queries.ts";
import { ErrorNotice } from "../parts/states.tsx";
import { pageName } from "./wording.ts";

function Picture({ watch, picture, when, of }: { watch: string; picture: string; when: string; of: string }) {
  const { data, error } = useGet(
    "GET /v1/watches/{watch}/pictures/{picture}",
    { watch, picture },
    { staleTime: Infinity },
  );
  return (
    <figure aria-busy={!data && !error}>
      <figcaption>{when}</figcaption>
      {data && <img src={`data:${data.type};base64,${data.base64}`} alt={`${of}, ${when.toLowerCase()} the change`} />}
      {error && <ErrorNotice error={error} />}
    </figure>
  );
}

/** The pictures are large, so they are fetched only when they are asked for. */
export function BeforeAndAfter({ watch, page }: { watch: string; page: SiteReport["pictures"][number] }) {
  const [isOpen, setOpen] = useState(false);
  const name = pageName(page);
  return (
    <details className="before-and-after" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{name}</summary>
      {isOpen && (
        <div>
          <Picture watch={watch} picture={page.before} when="Before" of={name} />
          <Picture watch={watch} picture={page.after} when="After" of={name} />
        </div>
      )}
    </details>
  );
}
