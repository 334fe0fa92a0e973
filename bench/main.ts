import { command, options } from './options.ts';
import { cellsOf, type Results, table } from './report.ts';
import { Stage } from './stage.ts';
import type { Suite } from './suite.ts';
import { agreement } from './suites/agreement.ts';
import { app, documents, embedded } from './suites/app.ts';
import { boards } from './suites/boards.ts';
import { chores } from './suites/chores.ts';
import { contests } from './suites/contests.ts';
import { costs } from './suites/costs.ts';
import { exporting, importing, importingPhotos } from './suites/files.ts';
import { firstReads } from './suites/first-reads.ts';
import { http } from './suites/http.ts';
import { move } from './suites/move.ts';
import { operations } from './suites/operations.ts';
import { proxies } from './suites/proxies.ts';
import { queries } from './suites/queries.ts';
import { recovery } from './suites/recovery.ts';
import { size } from './suites/size.ts';
import { slowFlush } from './suites/slow-flush.ts';
import { soak } from './suites/soak.ts';
import { steady } from './suites/steady.ts';

const suites = Object.entries<Suite>({
  agreement,
  app,
  http,
  embedded,
  documents,
  'slow-flush': slowFlush,
  boards,
  costs,
  queries,
  'first-reads': firstReads,
  contests,
  proxies,
  import: importing,
  'import-tagged': importingPhotos,
  export: exporting,
  move,
  chores,
  size,
  operations,
  recovery,
  steady,
  soak,
});

function isChosen(suiteName: string, { main }: Suite, scenarioName: string): boolean {
  if (options.names.length === 0) return main === true;
  return options.names.some((name) => ['all', suiteName, scenarioName].includes(name));
}

/** Runs the chosen scenarios of some suites on one stage. One that fails is reported, and the others still run. */
async function runOnOneStage(group: [string, Suite][], results: Results): Promise<void> {
  const scenarios = group.flatMap(([suiteName, suite]) =>
    Object.entries(suite.scenarios).filter(([name]) => isChosen(suiteName, suite, name)),
  );
  if (scenarios.length === 0) return;
  const [firstName, { data }] = group[0]!;
  const stage = await Stage.open(firstName, data);
  let failed = false;
  for (const [name, scenario] of scenarios) {
    console.error(`[${Math.round(process.uptime())} s] ${name}`);
    try {
      const figures = await scenario(stage);
      Object.assign(results, figures);
      for (const cells of cellsOf(figures)) console.error(`  ${cells.filter(Boolean).join(' | ')}`);
    } catch (error) {
      console.error(
        `  FAILED: ${withoutPasswords((error as Error).message)}\n  Logs stay in ${stage.folder}.`,
      );
      failed = true;
    }
  }
  await stage.stop();
  if (failed) process.exitCode = 1;
  else await stage.removeFiles();
}

/** A failed command's message repeats its arguments. */
function withoutPasswords(text: string): string {
  return text.replaceAll(/(:\/\/\w*:)\w+@/g, '$1***@');
}

const known = ['all', ...suites.flatMap(([name, { scenarios }]) => [name, ...Object.keys(scenarios)])];
const unknown = options.names.find((name) => !known.includes(name));
if (unknown) command.error(`No suite or scenario is named "${unknown}". Pass --list to see them.`);

if (options.list) {
  for (const [name, { main, scenarios }] of suites) {
    console.log(`${name}${main ? ' (main)' : ''}: ${Object.keys(scenarios).join(', ')}`);
  }
} else {
  const results: Results = {};
  const main = suites.filter(([, suite]) => suite.main);
  for (const data of new Set(main.map(([, suite]) => suite.data))) {
    const group = main.filter(([, suite]) => suite.data === data);
    await runOnOneStage(group, results);
  }
  for (const entry of suites) if (!entry[1].main) await runOnOneStage([entry], results);
  console.log(options.json ? JSON.stringify({ options, results }, null, 2) : table(results));
}
