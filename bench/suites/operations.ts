import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TSchema } from '@sinclair/typebox';
import { inPieces } from '../../core/in-pieces.ts';
import { clusterQueue, type Task } from '../../core/schemas/tasks.ts';
import { type TableEntry, operations as table } from '../../operations/table.ts';
import { popularTag } from '../data/boards.ts';
import { secondsFor } from '../measure/clock.ts';
import { beside } from '../measure/rounds.ts';
import type { Results } from '../report.ts';
import { startPostgres } from '../sides/postgres.ts';
import type { Rankshard } from '../sides/rankshard.ts';
import type { Stage } from '../stage.ts';
import type { Suite } from '../suite.ts';

/** The values in a call's path and query, and its body. */
type Input = Record<string, unknown>;
/** Times the named operations, each twice. `input` may differ between the first call and the second. */
type Time = (names: string, input?: Input | ((call: number) => Input), variant?: string) => Promise<void>;

/** A user's photos and votes, and the votes on one photo. They are the same in a cluster of any size. */
const sizes = { tiny: 20, huge: 20_000 };
const hugeContestPhotos = 60_000;
/** Their tasks read the whole cluster, and the suite `size` times those. */
const notAwaited = ['verify', 'rebuild'];

/** Run it at two sizes, and compare the figures, to find what grows although its answer does not. */
export const operations: Suite = {
  data: 'tagged',
  scenarios: {
    async 'every-command'(stage) {
      const cluster = await stage.rankshard();
      const rows: Results = {};
      const urls = cluster.shards.map((shard) => shard.url());
      const spare = await startPostgres(cluster.side, 'spare-for-commands', 0.1);
      const keys = await Promise.all([0, 1].map(() => cluster.run('key', 'create', '--role', 'read')));
      const [photos, votes] = [join(stage.folder, 'photos.csv'), join(stage.folder, 'votes.csv')];
      await writeFile(photos, 'key,user,tags\nimported,ann,tag-1\n');
      await writeFile(votes, 'key,voter,score\nimported,bob,4\n');
      const commands: Record<string, (call: number) => string[]> = {
        '--version': () => [],
        status: () => [],
        init: () => ['--shard', ...urls],
        'migrate --check': () => [],
        'config get': () => [],
        'config set tasks.keepHours': (call) => [`${100 + call}`],
        'key create': () => ['--role', 'read'],
        'key list': () => [],
        'key revoke': (call) => ['--', keys[call]!.stdout],
        'shard add --dry-run': () => [spare.url()],
        'shard drain --dry-run': () => ['shard-1'],
        'shard set-url': () => ['shard-1', urls[0]!],
        import: () => ['--photos', photos, '--votes', votes],
        rebalance: () => [],
        'rebalance abort': () => [],
      };
      for (const [words, more] of Object.entries(commands))
        rows[`again: rankshard ${words}`] = await twice((call) =>
          cluster.run(...words.split(' '), ...more(call)),
        );
      return rows;
    },

    async 'every-operation'(stage) {
      const cluster = await stage.rankshard();
      const rows: Results = {};
      const untimed = new Set(table.map(({ name }) => name));
      const time: Time = async (names, input = {}, variant) => {
        for (const name of names.split(' ')) {
          for (const each of table.filter((entry) => [name, `${name}ByBody`].includes(entry.name))) {
            await cluster.caughtUp();
            rows[`again: ${each.name}${variant ? `, ${variant}` : ''}`] = await twice((call) =>
              send(cluster, each, typeof input === 'function' ? input(call) : input),
            );
            untimed.delete(each.name);
          }
        }
      };
      // The boards come late, since the proxy goes on building some of them in the background.
      for (const part of [feedAndTasks, contests, users, boards, admin]) await part(time, cluster, stage);
      if (untimed.size > 0) throw new Error(`These operations have no timing: ${[...untimed].join(', ')}.`);
      return rows;
    },
  },
};

async function twice(work: (call: number) => Promise<unknown>) {
  const firstSeconds = await secondsFor(() => work(0));
  return beside(1000 * (await secondsFor(() => work(1))), 1000 * firstSeconds);
}

/** Makes one call over HTTP, and waits for the cluster's task if it starts one. */
async function send({ api, client }: Rankshard, entry: TableEntry, { body, ...values }: Input) {
  const given = (schema?: TSchema) =>
    Object.fromEntries(Object.entries(values).filter(([key]) => schema?.properties[key]));
  const path = entry.path.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
  const reply = await api.send<(Task & { task?: Task }) | null>({
    method: entry.method,
    path: `${path}?${stringify(given(entry.query) as Record<string, string>)}`,
    body: entry.name.endsWith('ByBody') ? given(entry.body) : entry.body && body,
  });
  let task = reply?.task ?? reply;
  if (task?.queue !== clusterQueue) return;
  if (notAwaited.includes(entry.name)) return client.cancelTask(task.id);
  // The client's own wait backs off, which would round the time up.
  while (task.status === 'pending' || task.status === 'running')
    task = await client.task(await sleep(10, task.id));
  if (task.status !== 'done') throw new Error(`The task of ${entry.name} failed: ${task.error}`);
}

/** Adds photos of one user with one tag, and gives each a vote. */
async function addPhotos(
  { client }: Rankshard,
  user: string,
  tag: string,
  length: number,
): Promise<string[]> {
  const ids: string[] = [];
  for (const body of inPieces(
    Array.from({ length }, (_, n) => ({ user, key: `${n}`, tags: [tag] })),
    1000,
  )) {
    const { items } = (await client.post('/v1/photos', { body })) as { items: { id: string }[] };
    ids.push(...items.map(({ id }) => id));
    await Promise.all(items.map(({ id }) => client.vote(id, 'fan', 4)));
  }
  return ids;
}

async function boards(time: Time, cluster: Rankshard, { gallery }: Stage): Promise<void> {
  const [id] = await addPhotos(cluster, 'tagger', 'tiny-tag', sizes.tiny);
  await time('addTag', { id, tag: popularTag });
  for (const [variant, tag] of [
    ['a tiny tag', 'tiny-tag'],
    ['the largest tag', popularTag],
    ['all photos'],
  ]) {
    const board = tag ? { tag } : {};
    const input = { ...board, id, rating: 4 };
    await time(
      'getRank getRankOfRating getHistogram listTop listLatest listAround listUsers',
      input,
      variant,
    );
    await time('listNext', { ...board, voter: 'newcomer' }, variant);
    await time('getRanks', { ...board, body: { ids: [id, gallery.randomId()] } }, variant);
    await time('getUserRanks', { ...board, body: { users: [gallery.randomUser()] } }, variant);
    await time('listPages', { body: { queries: [stringify({ ...board, sort: 'hot' })] } }, variant);
    await time(
      'putChart publishChart getChart listEditions',
      { name: 'best', body: { query: board } },
      variant,
    );
    if (tag) await time('getTag getPhoto', input, variant);
  }
  await time('listCharts listPhotoCharts deleteChart', { id, name: 'best' });
  await time('removeTag', { id, tag: popularTag });
  for (const query of [{}, { sort: 'photos' }, { sort: 'photos', prefix: 'tag-99' }, { contests: true }])
    await time('listTags', query, stringify(query));
  await time('mergeTag', { tag: 'tiny-tag', body: { into: 'merged' } }, 'a tiny tag');
  await time('deleteTag', { tag: 'merged' }, 'a tiny tag');
}

async function users(time: Time, cluster: Rankshard, { gallery }: Stage): Promise<void> {
  for (const [user, length] of Object.entries(sizes)) {
    const ids = await addPhotos(cluster, user, 'portfolio', length);
    const [id, variant] = [ids[0]!, `a ${user} user`];
    for (const some of inPieces([...ids.keys()], 1000)) {
      await Promise.all(some.map((n) => cluster.client.vote(id, `voter-${n}`, 3)));
      await Promise.all(some.map(() => cluster.client.vote(gallery.randomId(), user, 3)));
    }
    await time('getUser listUserPhotos listUserVotes countUserVotes listTop listLatest', { user }, variant);
    await time('listUserPhotos', { user, sort: 'rating' }, `${variant}, by rating`);
    await time('listNext', { voter: user }, variant);
    await time('addPhoto', (call) => ({ body: { user, key: `new-${call}`, tags: [popularTag] } }), variant);
    await time('findPhotos', { key: '0' }, variant);
    await time('castVote getVote removeVote', { id, voter: user, body: { score: 5 } }, variant);
    await time('castVotes', { body: { votes: [{ photo: id, voter: user, score: 2 }] } }, variant);
    for (const sort of ['voter', 'time'])
      await time('listPhotoVotes', { id, sort }, `${variant}, by ${sort}`);
    await time('patchPhoto listHidden deletePhoto', { id, body: { hidden: true } }, variant);
    await time('getUserRank voidUserVotes eraseUser', { user }, variant);
  }
}

async function contests(time: Time, cluster: Rankshard): Promise<void> {
  const { client } = cluster;
  for (const ownVotes of [false, true]) {
    await addPhotos(cluster, `entrant-${ownVotes}`, 'cup', sizes.tiny);
    const { items } = await client.tags({ sort: 'photos', limit: 1000 });
    const large = items.findLast(({ photos }) => photos >= hugeContestPhotos) ?? items[0]!;
    for (const [size, tag] of Object.entries({ tiny: 'cup', huge: large.tag })) {
      const variant = `a ${size} contest${ownVotes ? ' with its own votes' : ''}`;
      const { id } = (await client.latest({ tag, limit: 1 })).items[0]!;
      await time('setContest', (call) => ({ tag, body: { ownVotes, entriesPerUser: 100 + call } }), variant);
      const entry = { id, voter: 'juror', ...(ownVotes && { tag }), body: { score: 5 } };
      await time('castVote getVote listPhotoVotes', entry, variant);
      await time('getRank listTop listNext', { ...entry, tag }, variant);
      await client.setContest(tag, { closesAt: new Date().toISOString() });
      await time('getResults previewRecount recount deleteTag', { tag }, variant);
    }
  }
}

async function feedAndTasks(time: Time, { client }: Rankshard): Promise<void> {
  const name = 'reader';
  await time('putReader getReader listReaders readRecords', { name, body: { from: 'start' } });
  await time('postMessage', { body: { message: 'hello' } });
  await time('ackRecords deleteReader', (call) => ({ name, body: { position: 1 + call } }));

  const queue = 'thumbnails';
  const tasks = [await client.enqueue(queue, { content: 0 }), await client.enqueue(queue, { content: 1 })];
  const onTask = (attempt: number) => (call: number) => ({ id: tasks[call]!.id, body: { attempt } });
  await time('claimTasks listTasks listQueues', { queue, body: { limit: 1 } });
  await time('getTask extendTask failTask cancelTask retryTask', onTask(1));
  await time('claimTasks', { queue, body: { limit: 1 } });
  await time('completeTask', onTask(2));
  await time('completeTasks', { body: tasks.map(({ id }) => ({ id, attempt: 2 })) });
  await time('enqueue', { queue, body: { content: 2 } });
}

async function admin(time: Time, cluster: Rankshard): Promise<void> {
  const spare = await startPostgres(cluster.side, 'spare-shard', 0.1);
  await time('getStatus getKey getTaskOverview getConfig getRebalance rebalance abortRebalance');
  await time('patchConfig', (call) => ({ body: { 'tasks.keepHours': 200 + call } }));
  await time('setShardUrl', { name: 'shard-1', body: { url: cluster.shards[0]!.url() } });
  await time('addShard', { body: { url: spare.url(), dryRun: true } }, 'a dry run');
  await time('drainShard', { name: 'shard-1', body: { dryRun: true } }, 'a dry run');
  await time(notAwaited.join(' '), {}, 'started and cancelled');
}
