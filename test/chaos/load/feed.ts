import type { Client } from './client.ts';

export const readerPath = '/v1/feed/readers/chaos';

/** Reads a page of the feed, and acknowledges it. Returns whether it saw the feed's end. */
export async function readFeed(client: Client, query = 'wait=1'): Promise<boolean> {
  const { outcome, reply } = await client.call('GET', `${readerPath}/records?limit=1000&${query}`);
  if (outcome !== 'done') return false;
  if (reply.items.length === 0) return true;
  await client.call('POST', `${readerPath}/ack`, { position: reply.items.at(-1).position });
  return false;
}

export async function postMessage(client: Client): Promise<void> {
  const key = `message-${client.history.calls.length}`;
  await client.ask('POST', '/v1/feed', { key, message: key });
}
