import { spawnSync } from 'node:child_process';

/** Reports progress, on standard error. */
export function say(message) {
  console.error(`setup: ${message}`);
}

/** Ends the set-up. */
export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a command, with its output on standard error, and tells whether it succeeded. */
export function attempt(command, ...args) {
  return spawnSync(command, args, { stdio: ['inherit', 2, 2] }).status === 0;
}

/** Runs a command that must succeed. */
export function run(...command) {
  if (!attempt(...command)) fail(`\`${command.join(' ')}\` failed. Its output is above.`);
}
