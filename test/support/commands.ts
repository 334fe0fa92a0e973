import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { defer } from './cleanup.ts';
import { nodeFlags } from './node-flags.ts';

const idleHosts: ChildProcess[] = [];

/**
 * Runs a built command to its end, in a process that is kept for the next one. Loading the code takes longer than most
 * commands do. For standard input, signals or a start from nothing, use `runCli`.
 */
export async function runCommand(args: readonly string[], env: NodeJS.Dict<string>) {
  const host =
    idleHosts.pop() ?? fork(join(import.meta.dirname, 'command-host.mjs'), { execArgv: nodeFlags });
  const ended = new AbortController();
  defer(() => ended.signal.aborted || host.kill('SIGKILL'));
  host.send({ args, env });
  const [result] = await Promise.race([
    once(host, 'message', ended),
    once(host, 'exit', ended).then(() =>
      Promise.reject(new Error(`rankshard ${args[0]} crashed, or outlasted its test.`)),
    ),
  ]).finally(() => ended.abort());
  idleHosts.push(host);
  return result as { exitCode: number; stdout: string; stderr: string };
}
