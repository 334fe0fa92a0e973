import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { limits } from '../../core/limits.ts';
import { packageRoot } from '../../core/package-root.ts';
import type { Api } from '../support/api.ts';
import { createCluster } from '../support/cluster.ts';
import { openSocket, problemIn } from '../support/sockets.ts';

/** Calls a proxy whose heap is so small that it would end if it held on to what it refuses. */
let api: Api;
beforeAll(async () => {
  const site = await createCluster({ shards: 1 });
  Object.assign(site.env, { NODE_OPTIONS: '--max-old-space-size=128' });
  // A worker would take one of the places for waiting polls.
  ({ api } = await site.serve('--no-worker'));
});

const nested = (depth: number) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
const tags = (count: number) => Array.from({ length: count }, (_, n) => `t${n}`);
/** Text of this many bytes as JSON, as far as a body can hold it. */
const sized = (bytes: number) => 'x'.repeat(Math.min(bytes, limits.bodyBytes - 100) - 2);
const headOf = (line: string) => `${line} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${api.key}\r\n`;

test('the table in the docs states every limit as it is set', async () => {
  const page = await readFile(join(packageRoot, 'docs/api.md'), 'utf8');
  const scales = { KiB: 2 ** 10, MiB: 2 ** 20 };
  const stated = [...page.matchAll(/\| ([\d,]+) ?(KiB|MiB|s)? \| `(\w+)` \|$/gm)].map(
    ([, digits, unit, name]) => [
      name,
      Number(digits!.replaceAll(',', '')) * (name!.endsWith('Ms') ? 1000 : (scales[unit as 'KiB'] ?? 1)),
    ],
  );
  expect(Object.fromEntries(stated)).toEqual(limits);
});

test('each limit lets in what is at it, and refuses what is just or far over', async () => {
  const add = (fields: object) => api.post('/v1/photos', { user: 'a', ...fields });
  const cases: [name: keyof typeof limits, send: (size: number) => ReturnType<typeof add>][] = [
    ['nameLength', (size) => add({ user: '😀'.repeat(size), key: '猫'.repeat(size) })],
    ['titleLength', (size) => add({ title: 'x'.repeat(size) })],
    ['urlLength', (size) => add({ url: 'x'.repeat(size) })],
    ['metaBytes', (size) => add({ meta: { a: 'x'.repeat(size - 8) } })],
    ['tagLength', (size) => add({ tags: ['😀'.repeat(size)] })],
    ['tagsPerPhoto', (size) => add({ tags: tags(size) })],
    ['baseVotes', (size) => add({ base: { rating: 5, votes: size } })],
    ['jsonDepth', (size) => api.post('/v1/photos', `{"user":"a","meta":${nested(size)}}`)],
    [
      'bodyBytes',
      (size) => api.post('/v1/photos', '{"user":"a"}'.padEnd(Math.min(size, 2 * limits.bodyBytes))),
    ],
    ['batchItems', (size) => api.post('/v1/ranks', { ids: Array(size).fill('0000-1') })],
    ['batchItems', (size) => api.post('/v1/votes', { votes: Array(size).fill({}) })],
    ['batchItems', (size) => api.post('/v1/photos', Array(size).fill({}))],
    ['batchItems', (size) => api.post('/v1/queues/q/tasks', Array(size).fill({}))],
    ['contentBytes', (size) => api.post('/v1/queues/q/tasks', { content: sized(size) })],
    ['contentBytes', (size) => api.post('/v1/feed', { message: sized(size) })],
    ['taskAttempts', (size) => api.post('/v1/queues/q/tasks', { content: 1, maxAttempts: size })],
    ['leaseSeconds', (size) => api.post('/v1/queues/none/claim', { lease: size })],
    ['waitSeconds', (size) => api.post('/v1/queues/q/claim', { wait: size })],
    [
      'shardWeight',
      (size) => api.post('/v1/admin/rebalance', { weights: { 'shard-1': size }, dryRun: true }),
    ],
    ['pageItems', (size) => api.get(`/v1/top?limit=${size}`)],
    ['histogramBuckets', (size) => api.get(`/v1/histogram?buckets=${size}`)],
  ];
  for (const [name, send] of cases) {
    const statuses = [];
    for (const size of [limits[name], limits[name] + 1, limits[name] * 50])
      statuses.push((await send(size)).status);
    const refused = name === 'bodyBytes' ? 413 : 400;
    expect([name, statuses[0]! < 300, ...statuses.slice(1)]).toEqual([name, true, refused, refused]);
  }
  expect((await api.post('/v1/photos', `{"user":"a","meta":${nested(150_000)}}`)).status).toBe(400);
});

test('a head just under the limit is read, and one just or far over it is not', async () => {
  const send = async (bytes: number) => {
    const socket = await openSocket(api.url);
    socket.send(
      `GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\nCookie: ${'a'.repeat(bytes)}\r\n\r\n`,
    );
    return socket.closed;
  };
  expect(await send(limits.headBytes - 100)).toContain('200 OK');
  expect(problemIn(await send(limits.headBytes))).toMatchObject({ status: 431 });
  // With that much unread, closing the connection may discard the reply.
  expect(await send(limits.headBytes * 1000)).toMatch(/^(HTTP\/1.1 431|$)/);
});

test('a body that claims a terabyte is refused unread, and one of no stated size is cut off', async () => {
  const head = `${headOf('POST /v1/photos')}Content-Type: application/json\r\n`;
  const [claiming, endless] = [await openSocket(api.url), await openSocket(api.url)];
  claiming.send(`${head}Content-Length: ${2 ** 40}\r\n\r\n`);
  expect(problemIn(await claiming.closed)).toMatchObject({ status: 413 });
  endless.send(
    `${head}Transfer-Encoding: chunked\r\n\r\n${(2 ** 40).toString(16)}\r\n${' '.repeat(2 ** 24)}`,
  );
  expect(await endless.closed).toMatch(/^(HTTP\/1.1 413|$)/);
  expect((await api.get('/healthz')).status).toBe(200);
});

test('as many polls wait as the limit says, twice as many again are refused, and leaving makes room', async () => {
  const claim = `${headOf('POST /v1/queues/idle/claim')}Content-Type: application/json\r\nContent-Length: 11\r\n\r\n{"wait":60}`;
  const probe = async () => (await api.post('/v1/queues/idle/claim', { wait: 0.001 })).body.code;
  // Pipelined, since a test may have too few files for a connection each.
  const [most, last, excess] = await Promise.all([1, 2, 3].map(() => openSocket(api.url)));
  const enqueue = `${headOf('POST /v1/queues/marks/tasks')}Content-Type: application/json\r\nContent-Length: 13\r\n\r\n{"content":1}`;
  most!.send(claim.repeat(limits.waitingPolls - 1) + enqueue);
  last!.send(claim + enqueue);
  // A probe would take a place itself, so the tasks behind the claims show when those have been read.
  await expect.poll(async () => (await api.all('/v1/queues/marks/tasks')).length).toBe(2);
  await api.ok('POST', '/v1/queues/idle/claim', {});
  expect(await probe()).toBe('overloaded');
  excess!.send(claim.repeat(2 * limits.waitingPolls));
  await expect.poll(() => excess!.received().match(/"overloaded"/g)?.length).toBe(2 * limits.waitingPolls);
  expect((await api.get('/v1/top')).status).toBe(200);

  last!.leave();
  await expect.poll(probe).toBeUndefined();
  most!.leave();
});
