import { type CliProcess, startCli } from '../../support/cli.ts';

/** A `serve` or `worker` process, which can be killed, paused and started again. */
export class ProcessNode {
  readonly name: string;
  readonly #args: readonly string[];
  readonly #env: NodeJS.Dict<string>;
  readonly #lives: CliProcess[] = [];
  /** Where the latest life listens, and a name that no other life has. */
  listening = { url: '', life: '' };

  constructor(name: string, args: readonly string[], env: NodeJS.Dict<string>) {
    this.name = name;
    this.#args = args;
    this.#env = env;
  }

  /** What it has logged, in all its lives. */
  get log(): string {
    return this.#lives.map((life) => life.output()).join('');
  }

  async start(): Promise<void> {
    const life = startCli(this.#args, { env: this.#env });
    this.#lives.push(life);
    const [, url = ''] = await life.printed(/Listening on (\S+)\n|The worker has started/);
    this.listening = { url, life: `${this.name}.${this.#lives.length}` };
  }

  async kill(): Promise<void> {
    const { signal, exitCode } = await this.#lives.at(-1)!.kill();
    if (signal !== 'SIGKILL')
      throw new Error(`${this.name} had ended by itself, with ${signal ?? exitCode}.`);
  }

  pause(): void {
    process.kill(this.#lives.at(-1)!.pid, 'SIGSTOP');
  }

  resume(): void {
    process.kill(this.#lives.at(-1)!.pid, 'SIGCONT');
  }
}
