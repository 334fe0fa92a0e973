import { beforeAll, expect, test } from 'vitest';
import { startBrowser } from '../../support/browser.ts';
import { startCluster } from '../../support/cluster.ts';
import { openConsole } from '../../support/console.ts';
import { emptyDatabase } from '../../support/databases.ts';
import { addGallery, stallVotes } from '../../support/moves.ts';

let browser: Awaited<ReturnType<typeof startBrowser>>;

beforeAll(async () => {
  browser = await startBrowser();
});

test('a shard is added only after its plan was seen, and the page follows it to the end', async () => {
  const [{ api }, spare] = await Promise.all([startCluster({ shards: 1 }), emptyDatabase()]);
  const { page, card, dialog, press, choose, complaints } = await openConsole(api, { browser });
  const slotsByShard = async () => (await api.ok('GET', '/v1/admin/status')).shards.map(({ slots }) => slots);

  await press('Add shard');
  await dialog.getByLabel('Database URL').fill('nonsense');
  await choose('Show the plan');
  await dialog
    .getByRole('alert')
    .getByText(/postgres/)
    .waitFor();
  await dialog.getByLabel('Database URL').fill(spare.url);
  await choose('Show the plan');
  await dialog.getByText('32,768 slots will move').waitFor();

  await dialog.getByLabel('Weight').fill('3');
  expect(await dialog.getByRole('button').allInnerTexts()).toEqual(['Close', 'Show the plan']);
  await choose('Show the plan');
  await dialog.getByRole('row', { name: /shard-2 0 49,152 \+49,152/ }).waitFor();
  expect(await slotsByShard()).toEqual([65_536]);

  await choose('Start');
  await card('Cluster tasks').getByText('Moved 49,152 slots.').waitFor();
  await page.getByRole('img', { name: 'shard-1 has 16,384 slots, shard-2 has 49,152 slots' }).waitFor();
  expect(await page.content()).not.toContain(spare.url);

  await press('Rebalance');
  await dialog.getByText('No slot needs to move.').waitFor();
  expect(await dialog.getByRole('button').allInnerTexts()).toEqual(['Close']);
  expect(complaints).toEqual([]);
});

test('a drain is watched in mid-move, and aborted', async () => {
  const { api, shards } = await startCluster();
  await addGallery(api);
  const resume = await stallVotes(shards[0]!);
  const { page, card, dialog, press, choose, complaints } = await openConsole(api, { browser });

  await press('Drain shard-2');
  await dialog.getByRole('row', { name: /shard-2 32,768 0 -32,768/ }).waitFor();
  await choose('Start');
  await card('Shards')
    .getByText(/copying \w{4}–\w{4} from shard-2 to shard-1/)
    .waitFor();
  expect(await page.locator('.slot-map .moving').count()).toBeGreaterThan(0);
  expect(await page.getByRole('button', { name: 'Add shard' }).isDisabled()).toBe(true);

  await press('Abort');
  await choose('Abort the move');
  await card('Cluster tasks').getByText('cancelled', { exact: true }).waitFor();
  await resume();
  await card('Shards').getByText('Moving slots').waitFor({ state: 'detached' });
  await card('Shards')
    .getByRole('row', { name: /shard-2.*up/ })
    .waitFor();
  expect(complaints).toEqual([]);
});

test('verify names damage, and rebuild repairs it', async () => {
  const { api, index, settle } = await startCluster({ shards: 1 });
  await api.addPhotosRated(4, 5);
  await settle();
  await index.query('update rankshard.counters set photos = 7 where rating = 40000');
  const { card, press, choose } = await openConsole(api, { browser });
  const tasks = card('Cluster tasks');
  const start = (name: string) => press(name).then(() => choose(name));

  await start('Verify');
  await tasks.getByText('Found 1 difference.').click();
  await tasks.getByText(/^counters: /).waitFor();
  await start('Rebuild');
  await tasks.getByText('Repaired 1 difference.').waitFor();
  await start('Verify');
  await tasks.getByText('Everything equals a recount.').waitFor();
});
