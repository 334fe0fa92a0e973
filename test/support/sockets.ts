import { once } from 'node:events';
import { connect } from 'node:net';
import { expect } from 'vitest';

/** A bare connection to a proxy, for what `fetch` would not send. */
export async function openSocket(url: string) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  let text = '';
  socket.on('data', (bytes) => (text += bytes));
  const closed = new Promise<string>((resolve) => socket.on('close', () => resolve(text)));
  return {
    send: (bytes: string) => socket.write(bytes),
    received: () => text,
    leave: () => socket.destroy(),
    closed,
  };
}

/** The problem document in the last of some replies. */
export function problemIn(reply: string) {
  const [head, body] = reply
    .slice(reply.lastIndexOf('HTTP/1.1 ', reply.lastIndexOf('\r\n\r\n')))
    .split('\r\n\r\n');
  expect(head).toContain('application/problem+json');
  const problem = JSON.parse(body!);
  expect(head).toContain(`HTTP/1.1 ${problem.status} ${problem.title}`);
  return problem;
}
