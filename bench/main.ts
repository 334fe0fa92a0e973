import { command, options } from './options.ts';
import { cellsOf, type Results, table } from './report.ts';
import { Stage } from './stage.ts';
import type { Suite } from './suite.ts';
import { feed } from './suites/feed.ts';
import { exporting, importing } from './suites/files.ts';
import { lists } from './suites/lists.ts';
import { move } from './suites/move.ts';
import { proxies } from './suites/proxies.ts';
import { ranks } from './suites/ranks.ts';
import { repair } from './suites/repair.ts';
import { routes } from './suites/routes.ts';
import { soak } from './suites/soak.ts';
import { tasks } from './suites/tasks.ts';
import { votes } from './suites/votes.ts';

const suites = Object.entries<Suite>({
  ranks,
  votes,
  lists,
  tasks,
  feed,
  repair,
  proxies,
  import: importing,
  export: exporting,
  move,
  routes,
  soak,
});

function isChosen(suiteName: string, { long }: Suite, scenarioName: string): boolean {
  if (options.names.length === 0) return !long;
  return options.names.some((name) => ['all', suiteName, scenarioName].includes(name));
}

/** A scenario that fails is reported, and the others still run. */
async function runSuite(suiteName: string, suite: Suite, results: Results): Promise<void> {
  const scenarios = Object.entries(suite.scenarios).filter(([name]) => isChosen(suiteName, suite, name));
  if (scenarios.length === 0) return;
  const stage = await Stage.open(suiteName, suite.data);
  let failed = false;
  for (const [name, scenario] of scenarios) {
    console.error(`[${Math.round(process.uptime())} s] ${suiteName}: ${name}`);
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
  for (const [name, { long, scenarios }] of suites) {
    console.log(`${name}${long ? ' (long)' : ''}: ${Object.keys(scenarios).join(', ')}`);
  }
} else {
  const results: Results = {};
  for (const [name, suite] of suites) await runSuite(name, suite, results);
  console.log(options.json ? JSON.stringify({ options, results }, null, 2) : table(results));
}
