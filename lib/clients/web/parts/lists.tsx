import { type ReactNode, useState } from "react";
import { whole } from "../../../core/wording.ts";
import { webAddress } from "../address.ts";
import { Button } from "./controls.tsx";

const STEP = 50;

interface LongListProps<Entry> {
  entries: readonly Entry[];
  first?: number;
  children(shown: Entry[]): ReactNode;
}

/** Shows the start of a list that may run to thousands, and more on request. */
export function LongList<Entry>({ entries, first = 10, children }: LongListProps<Entry>) {
  const [count, setCount] = useState(first);
  const rest = entries.length - count;
  return (
    <>
      {children(entries.slice(0, count))}
      {rest > 0 && (
        <Button kind="quiet" onClick={() => setCount(count + STEP)}>
          Show {rest > STEP ? `${STEP} more of ${whole(rest)}` : `${rest} more`}
        </Button>
      )}
    </>
  );
}

export function NextPage({ query }: { query: { hasNextPage: boolean; fetchNextPage(): unknown } }) {
  if (!query.hasNextPage) return null;
  return (
    <Button kind="quiet" onClick={() => query.fetchNextPage()}>
      Show more
    </Button>
  );
}

/** A link to another site, or plain text where the address is not a web address. */
export function OutsideLink({ url, children }: { url: string | undefined; children: ReactNode }) {
  const href = webAddress(url)?.href;
  if (!href) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
