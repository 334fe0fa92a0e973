import { closeSync, openSync, writeFileSync } from 'node:fs';

/** The file that `--rejects` names. It is emptied at once, so that it never shows the rows of an earlier run. */
export class RejectsFile {
  readonly #descriptor: number;
  #pending = '';

  constructor(path: string) {
    this.#descriptor = openSync(path, 'w');
  }

  write(text: string): void {
    this.#pending += text;
    if (this.#pending.length > 64 * 1024) this.#flush();
  }

  close(): void {
    this.#flush();
    closeSync(this.#descriptor);
  }

  #flush(): void {
    writeFileSync(this.#descriptor, this.#pending);
    this.#pending = '';
  }
}
