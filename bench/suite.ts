import type { Figures } from './measure/rounds.ts';
import type { Data, Stage } from './stage.ts';
import type { RowName } from './targets.ts';

/** Measures one or more rows of the table. */
export type Scenario = (stage: Stage) => Promise<Partial<Record<RowName, Figures>>>;

/** Scenarios that run in order on one fresh copy of the data. */
export interface Suite {
  readonly data: Data;
  /** Takes many minutes, so it runs only when asked for. */
  readonly long?: true;
  readonly scenarios: Record<string, Scenario>;
}
