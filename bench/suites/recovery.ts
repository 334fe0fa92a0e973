import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { secondsFor } from '../measure/clock.ts';
import type { Results } from '../report.ts';
import { startPostgres } from '../sides/postgres.ts';
import type { Suite } from '../suite.ts';

/** The commands that read or move a whole shard, and so may grow with the cluster, but no faster. No proxy runs. */
export const recovery: Suite = {
  data: 'tagged',
  scenarios: {
    async 'detach-recover-drain'(stage) {
      const cluster = await stage.rankshard();
      const rows: Results = {};
      async function time(words: string, ...more: string[]): Promise<void> {
        const seconds = await secondsFor(() => cluster.run(...words.split(' '), ...more));
        rows[`ms: rankshard ${words}`] = { value: 1000 * seconds };
      }

      await cluster.proxy.process.stop();
      // At a new address, a shard counts as a copy.
      for (const shard of cluster.shards) {
        await shard.stop();
        await rm(join(shard.folder, 'port'));
        await shard.start();
      }
      for (const command of ['detach', 'recover']) {
        await cluster.index.stop();
        cluster.index = await startPostgres(cluster.side, `index-for-${command}`);
        await time(command, '--shard', ...cluster.shards.map((shard) => shard.url()));
      }
      await time('shard drain', 'shard-2');
      return rows;
    },
  },
};
