/** Numbers as an array parameter. `pg` would quote and escape each one, which takes several times as long. */
export function numberArray(values: readonly (number | null)[]): string {
  return `{${JSON.stringify(values).slice(1, -1)}}`;
}
