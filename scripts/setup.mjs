// Makes a fresh clone runnable: npm packages, the build, and the programs that come from the system.
// Plain JavaScript with no dependency, because it runs before anything is installed.
// Usage: node scripts/setup.mjs [--tests] [--bench]

import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { run, say } from './run.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

if (!packagesAreCurrent()) {
  say('Installing the npm packages.');
  run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
run('npm', 'run', '--silent', 'build');

// Only now, because it looks for programs with the code that was just built.
const { installPrograms } = await import('./install-programs.mjs');
await installPrograms(process.argv.slice(2));

/** Whether node_modules holds what the lock file asks for. Optional packages are for particular platforms. */
function packagesAreCurrent() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const [wanted, installed] = ['package-lock.json', record].map(
    (file) => JSON.parse(readFileSync(file, 'utf8')).packages,
  );
  return Object.entries(wanted).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}
