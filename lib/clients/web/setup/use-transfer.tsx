import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ErrorNotice, Progress } from "../parts/states.tsx";
import type { OnStep, Step } from "./transfer.ts";

/** Work that sends files, with its progress or its failure ready to show. */
export function useTransfer<Input = void>(send: (input: Input, onStep: OnStep) => Promise<unknown>) {
  const [step, setStep] = useState<Step>();
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn(input: Input) {
      setStep({ text: "Starting…", value: 0 });
      return send(input, setStep);
    },
  });
  const state: ReactNode = isPending && step ? <Progress {...step} /> : error && <ErrorNotice error={error} />;
  return { start: mutate, isPending, error, reset, state };
}
