/** Runs one step of a long job, in view of the user. `advance` adds to how much of it is done. */
export type RunStep = <Result>(
  label: string,
  size: { readonly unit: string; readonly total?: number | undefined },
  work: (advance: (amount: number) => void) => Promise<Result>,
) => Promise<Result>;
