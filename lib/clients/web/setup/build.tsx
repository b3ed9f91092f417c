import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { listed } from "../../../core/wording.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { Checkbox, Input } from "../parts/controls.tsx";
import { queryClient, useMarkets } from "../parts/queries.ts";
import { Failure, Progress } from "../parts/states.tsx";
import { slug } from "../words.ts";
import { type ByRole, ROLES } from "./market-file.ts";
import { type Named, type Step, uploadMarket } from "./transfer.ts";

interface Build {
  market: string;
  marketFile: Named;
  /** The names that the market file gives its tables. */
  tables: ByRole<string>;
  files: ByRole<File>;
}

function namedTables({ tables, files }: Build): Named[] {
  const roles = ROLES.filter((role) => tables[role]);
  const missing = roles.filter((role) => !files[role]).map((role) => tables[role] as string);
  if (missing.length > 0) throw new ServiceError({ detail: `Choose ${listed(missing)} first.` });
  const byName = new Map<string, File>();
  for (const role of roles) {
    const [name, file] = [tables[role] as string, files[role] as File];
    if ((byName.get(name) ?? file).size !== file.size)
      throw new ServiceError({ detail: `Two of the files are called ${name}. Rename one.` });
    byName.set(name, file);
  }
  return [...byName].map(([name, content]) => ({ name, content }));
}

/** Work that sends files, with its progress or its failure ready to show. */
export function useTransfer<Input, Result>(send: (input: Input, onStep: (step: Step) => void) => Promise<Result>) {
  const [step, setStep] = useState<Step>();
  const { mutate, isPending, error } = useMutation({
    mutationFn(input: Input) {
      setStep({ text: "Starting…", value: 0 });
      return send(input, setStep);
    },
  });
  const state: ReactNode = isPending && step ? <Progress {...step} /> : error && <Failure error={error} />;
  return { start: mutate, isPending, state };
}

export function useBuild() {
  const transfer = useTransfer(async (build: Build, onStep) => {
    await uploadMarket(build.market, build.marketFile, namedTables(build), onStep);
    await queryClient.invalidateQueries({ queryKey: ["markets"], refetchType: "none" });
  });
  // Unlike the mutation's own, this callback is dropped if the user has gone to another page meanwhile.
  const start = (build: Build) => transfer.start(build, { onSuccess: () => navigate(`/markets/${build.market}/data`) });
  return { ...transfer, start };
}

/** A name that is taken would replace that market's data, so it needs a second yes. */
export function MarketName({ name, onChange }: { name: string; onChange(name: string): void }) {
  const isTaken = useMarkets().data?.some(({ market, version }) => market === name && version !== null);
  return (
    <div className="stack">
      <Input
        label="Name of the market"
        hint="Lower-case letters, digits and hyphens."
        required
        value={name}
        onChange={(text) => onChange(slug(text))}
      />
      {isTaken && (
        <div className="notice warn">
          <Checkbox key={name} required>
            There is already a market called “{name}”. Replace its data.
          </Checkbox>
        </div>
      )}
    </div>
  );
}
