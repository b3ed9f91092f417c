import { type ComponentType, createContext, type ReactNode, use } from "react";
import type { SentencesQuestion } from "../sentences.ts";

export interface EvidenceProps {
  /** Which sentences. Whatever it leaves out is as on the page. */
  of: Omit<SentencesQuestion, "item"> & { item?: string };
  label?: string;
  className?: string;
  children: ReactNode;
}

/** How the app links to the sentences behind a count. A file has no links. */
export const EvidenceLink = createContext<ComponentType<EvidenceProps> | undefined>(undefined);

export function Evidence(props: EvidenceProps): ReactNode {
  const Link = use(EvidenceLink);
  return Link ? <Link {...props} /> : props.children;
}

export function ReadThem({ of }: Pick<EvidenceProps, "of">): ReactNode {
  const Link = use(EvidenceLink);
  return (
    Link && (
      <>
        {" "}
        <Link of={of}>Read them</Link>
      </>
    )
  );
}
