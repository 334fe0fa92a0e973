import { sleep } from '../../../core/condition.ts';
import { fileWith } from '../../support/files.ts';
import type { Attempt, Json } from '../history.ts';
import type { Client } from './client.ts';
import { addPhoto, newPhoto, type Photo, someScore, voteOnAll } from './photos.ts';

/** Imports new photos, and votes on them and on `photos`. */
export async function importFiles({ testbed, history, random }: Client, photos: readonly Photo[]) {
  const added = Array.from({ length: 3 }, () => ({ ...newPhoto(history, random), base: someScore(random) }));
  const votes = [...added, ...random.shuffled(photos).slice(0, 5)].flatMap(({ key }) => {
    const score = someScore(random);
    return Array.from({ length: 5 }, (_, n) => ({ key, voter: `import-${added[0]!.key}-${n}`, score }));
  });
  const photoRows = added.map(({ key, addedAt, tags, base }) => ({
    key,
    added: addedAt,
    tags,
    rating: base,
  }));
  const fileOf = (rows: object[]) =>
    fileWith('rows.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
  const files = ['--photos', await fileOf(photoRows), '--votes', await fileOf(votes)];

  const attempt = await timed(() => testbed.command('import', ...files));
  for (const { key, tags, base } of added) history.wrote(attempt, key, { exists: true, tags, base });
  for (const { key, voter, score } of votes) history.wrote(attempt, key, { [`vote:${voter}`]: score });
}

/** Makes a user with a photo and with votes on `photos`. Then erases the user, or only voids the votes. */
export async function eraseUser(client: Client, photos: readonly Photo[]) {
  const { history, random } = client;
  const user = `leaver-${history.calls.length}`;
  const own = await addPhoto(client, someScore(random), user);
  const voted = random.shuffled(photos).slice(0, 8);
  await voteOnAll(client, voted, user);

  const isErased = random.chance(60);
  const attempt = await timed(() =>
    runTask(client, 'DELETE', `/v1/users/${user}${isErased ? '' : '/votes'}`),
  );
  for (const { key } of voted) history.wrote(attempt, key, { [`vote:${user}`]: null });
  if (isErased) history.wrote(attempt, own.key, { exists: false });
}

/** Starts one of the cluster's tasks, and returns its result. It must not fail. */
export async function runTask(client: Client, ...request: Parameters<Client['call']>): Promise<Json> {
  const { id } = await client.ask(...request);
  const { reply } = await client.insist(
    () => sleep(150).then(() => client.call('GET', `/v1/tasks/${id}`)),
    ({ finishedAt }) => finishedAt !== null,
  );
  if (reply.status !== 'done') throw new Error(`A task did not succeed: ${JSON.stringify(reply)}`);
  return reply.result;
}

async function timed(work: () => Promise<unknown>): Promise<Attempt> {
  const startMs = performance.now();
  await work();
  return { startMs, endMs: performance.now(), outcome: 'done' };
}
