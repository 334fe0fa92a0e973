import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { callsOf } from '../load/every-call.ts';
import { sampleFor, secondsFor } from '../measure/clock.ts';
import { median } from '../measure/statistics.ts';
import { options } from '../options.ts';
import { startPostgres } from '../sides/postgres.ts';
import type { Stage } from '../stage.ts';
import type { Scenario, Suite } from '../suite.ts';

type Rows = Awaited<ReturnType<Scenario>>;

const secondsEach = 0.1;
/** A first call gets a row of its own from this long on. It has then built a board. */
const notableSeconds = 0.1;
const triesOfFirstCall = 10;
const importedVotes = 200_000;

/** Run it at several sizes, and compare the figures, to find what grows faster than its job. */
export const routes: Suite = {
  data: 'tagged',
  scenarios: {
    // First, while every photo of the gallery still exists.
    async 'import-command'(stage) {
      const file = join(stage.folder, 'votes.csv');
      const rows = Array.from(
        { length: importedVotes },
        (_, n) => `${stage.gallery.randomId()},importer-${n},${1 + (n % 5)}`,
      );
      await writeFile(file, ['photo,voter,score', ...rows].join('\n'));
      return timeCommands(stage, { import: ['--votes', file] });
    },

    async 'every-route'(stage) {
      const rows: Rows = {};
      const cluster = await stage.rankshard();
      for (const [name, call] of Object.entries(callsOf(cluster.client, stage.gallery))) {
        await cluster.caughtUp();
        const first = await secondsFor(() => untilAnswered(call));
        const times = await sampleFor(secondsEach * options.rounds, () => secondsFor(call));
        rows[`ms: ${name}`] = { value: 1000 * median(times) };
        if (first > notableSeconds + 2 * median(times))
          rows[`ms: ${name}, the first call`] = { value: 1000 * first };
      }
      return rows;
    },

    'quick-commands': (stage) =>
      timeCommands(stage, {
        status: [],
        'migrate --check': [],
        'config get': [],
        'key create': ['--role', 'read'],
        'key list': [],
        'rebalance --dry-run': [],
      }),

    'export-command': (stage) => timeCommands(stage, { export: ['--dir', join(stage.folder, 'export')] }),

    'prior-command': (stage) => timeCommands(stage, { 'config set prior.votes': ['10'] }),

    async 'move-commands'(stage) {
      const added = await startPostgres((await stage.rankshard()).side, 'added-shard');
      return timeCommands(stage, { 'shard add': [added.url(), '--name', 'added'], 'shard drain': ['added'] });
    },
  },
};

/** A large board takes longer to build than the client goes on trying. */
async function untilAnswered(call: () => Promise<unknown>): Promise<unknown> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if ((error as { status?: number }).status !== 503 || tries === triesOfFirstCall) throw error;
    }
  }
}

/** Runs each command once, with these further arguments. */
async function timeCommands(stage: Stage, commands: Record<string, string[]>): Promise<Rows> {
  const rows: Rows = {};
  const cluster = await stage.rankshard();
  for (const [words, more] of Object.entries(commands)) {
    const seconds = await secondsFor(() => cluster.run(...words.split(' '), ...more));
    rows[`ms: rankshard ${words}`] = { value: 1000 * seconds };
  }
  return rows;
}
