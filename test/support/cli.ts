import { join } from 'node:path';
import { execa } from 'execa';
import { vi } from 'vitest';
import { packageRoot } from '../../core/package-root.ts';
import { defer } from './cleanup.ts';
import { nodeFlags } from './node-flags.ts';

export interface CliOptions {
  readonly env?: NodeJS.Dict<string>;
  readonly cwd?: string;
  readonly input?: string | Uint8Array;
  readonly uid?: number;
  readonly gid?: number;
  /** Another copy of the package to run. */
  readonly root?: string;
}

export type CliProcess = ReturnType<typeof startCli>;

/**
 * Starts the built command line, with no variable of ours but PATH. It is killed after the test, too soon for the optimizing
 * compiler to repay its work.
 */
export function startCli(args: readonly string[], { env, root = packageRoot, ...options }: CliOptions = {}) {
  const child = execa(process.execPath, [...nodeFlags, '--no-opt', join(root, 'dist/cli/main.js'), ...args], {
    ...options,
    env: { PATH: process.env.PATH, RANKSHARD_PG_BIN: process.env.RANKSHARD_PG_BIN, ...env },
    extendEnv: false,
    reject: false,
    forceKillAfterDelay: false,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => (output += bytes));

  const cli = {
    pid: child.pid!,
    /** Resolves with `{ exitCode, stdout, stderr }`, whatever the exit code. */
    ended: child.then((result) => result),
    /** All that it has printed so far, on either stream. */
    output: () => output,
    /** Sends a signal, and waits for the end. */
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return cli.ended;
    },
    kill: () => cli.stop('SIGKILL'),
    /** Waits until it prints `pattern`, and returns the match. Fails if it ends first. */
    async printed(pattern: RegExp): Promise<RegExpExecArray> {
      let hasEnded = false;
      void cli.ended.then(() => (hasEnded = true));
      await vi.waitUntil(() => hasEnded || pattern.test(output), { timeout: 80_000, interval: 10 });
      const match = pattern.exec(output);
      if (!match) throw new Error(`rankshard ${args[0]} ended before it printed ${pattern}:\n${output}`);
      return match;
    },
  };
  defer(cli.kill);
  return cli;
}

/** Runs the built command line to its end. */
export function runCli(args: readonly string[], options?: CliOptions) {
  return startCli(args, options).ended;
}
