import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { createCluster, startCluster } from '../support/cluster.ts';

async function openSocket(url: string) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  let text = '';
  socket.on('data', (bytes) => (text += bytes));
  const closed = new Promise<string>((resolve) => socket.on('close', () => resolve(text)));
  return { send: (bytes: string) => socket.write(bytes), received: () => text, closed };
}

function problemIn(reply: string) {
  const [head, body] = reply
    .slice(reply.lastIndexOf('HTTP/1.1 ', reply.lastIndexOf('\r\n\r\n')))
    .split('\r\n\r\n');
  expect(head).toContain('application/problem+json');
  const problem = JSON.parse(body!);
  expect(head).toContain(`HTTP/1.1 ${problem.status} ${problem.title}`);
  return problem;
}

test('SIGTERM finishes the requests in flight, refuses new ones, and waits for no idle connection', async () => {
  const site = await createCluster({ shards: 1 });
  const proxy = await site.serve();
  const { id } = await proxy.api.addPhoto();
  const [voting, late, unused] = await Promise.all([1, 2, 3].map(() => openSocket(proxy.api.url)));
  const body = '{"score":4}';
  voting!.send(
    `PUT /v1/photos/${id}/votes/ann HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${site.keys.app}\r\n` +
      `Content-Type: application/json\r\nContent-Length: ${body.length}\r\nExpect: 100-continue\r\n\r\n`,
  );
  late!.send('GET /healthz HTTP/1.1\r\nHost: x\r\n\r\nGET /readyz HTTP/1.1\r\n');
  await expect.poll(() => voting!.received() + late!.received()).toMatch(/100 Continue.*200 OK/s);

  const ended = proxy.stop();
  expect(await unused!.closed).toBe('');
  late!.send('Host: x\r\n\r\n');
  expect(problemIn(await late!.closed)).toMatchObject({ status: 503, code: 'unavailable' });
  expect(late!.received()).toMatch(/retry-after: 1/i);
  voting!.send(body);
  expect(await voting!.closed).toMatch(/200 OK.*"rating":4/s);
  expect(await ended).toMatchObject({ exitCode: 0 });
  expect(proxy.output()).not.toContain('were cut');
});

test('a malformed or oversized head gets a problem document', async () => {
  const { api } = await startCluster({ shards: 1, worker: false });
  for (const [head, status, code] of [
    ['not HTTP\r\n\r\n', 400, 'invalid'],
    [`GET /healthz HTTP/1.1\r\nHost: x\r\nCookie: ${'a'.repeat(33_000)}\r\n\r\n`, 431, 'too_large'],
  ] as const) {
    const socket = await openSocket(api.url);
    socket.send(head);
    expect(problemIn(await socket.closed)).toMatchObject({ status, code });
  }
  expect((await api.get('/healthz')).status).toBe(200);
});
