import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import type { Api } from '../support/api.ts';
import { test } from '../support/fixtures.ts';

/** Sends all the requests in one write, the last asking to close. */
function pipeline(api: Api, paths: string[]) {
  const socket = connect(Number(new URL(api.url).port), '127.0.0.1');
  const head = (path: string, n: number) =>
    `GET ${path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${api.key}\r\n${n === paths.length - 1 ? 'Connection: close\r\n' : ''}\r\n`;
  socket.write(paths.map(head).join(''));
  return socket;
}

const bodiesOf = (replies: string) =>
  replies
    .split('HTTP/1.1 ')
    .slice(1)
    .map((reply) => JSON.parse(reply.split('\r\n\r\n')[1]!));

test('pipelined requests get whole replies in order, whether those are quick, slow or large', async ({
  api,
}) => {
  const photos = [];
  for (const rating of [5, 4, 3])
    photos.push(await api.addPhoto({ base: { rating }, meta: { text: '猫'.repeat(5000) } }));
  const kinds = [
    ...photos.map(({ id }) => `/v1/photos/${id}/rank`),
    '/v1/top',
    `/v1/photos/${photos[0].id}?fresh=true`,
    '/v1/nothing',
  ];
  const expected = await Promise.all(kinds.map(async (path) => (await api.get(path)).body));

  const places = Array.from({ length: 600 }, (_, n) => (n * 7) % kinds.length);
  const replies = await text(
    pipeline(
      api,
      places.map((place) => kinds[place]!),
    ),
  );
  expect(bodiesOf(replies)).toEqual(places.map((place) => expected[place]));
});

test('a client that pipelines and hangs up harms no other', async ({ api }) => {
  await api.addPhoto({ base: { rating: 5 }, meta: { text: 'x'.repeat(15_000) } });
  const socket = pipeline(api, Array(2000).fill('/v1/top'));
  await new Promise((resolve) => socket.once('data', resolve));
  socket.resetAndDestroy();
  expect(bodiesOf(await text(pipeline(api, ['/healthz', '/healthz'])))).toEqual([{ ok: true }, { ok: true }]);
});
