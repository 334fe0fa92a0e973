import { functions } from './sql-files.ts';

export const confirm: string = `${functions}.confirm()`;

/** The settings of `begin_call`, as a select list, for where that function may be missing. */
export function settings(timeoutMs: number): string {
  return `set_config('statement_timeout', '${timeoutMs}', true), set_config('client_min_messages', 'warning', true),
    case when current_setting('synchronous_commit') = 'off' then set_config('synchronous_commit', 'on', true) end`;
}

export function callText(name: string, args: readonly unknown[]): string {
  return `${functions}.${name}(${args.map((_, index) => `$${index + 1}`).join(', ')})`;
}
