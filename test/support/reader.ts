import type { Api } from './api.ts';

/** Makes a named reader of the feed, with shorthands for tests. */
export async function addReader(api: Api, name: string, from: 'now' | 'start' = 'now') {
  const path = `/v1/feed/readers/${name}`;
  await api.ok('PUT', path, { from });
  const read = async (query = 'fresh=true&limit=1000') =>
    (await api.ok('GET', `${path}/records?${query}`)).items;
  const ack = (position: number) => api.ok('POST', `${path}/ack`, { position });
  return {
    path,
    read,
    ack,
    /** Reads and acknowledges, `limit` at a time, everything that has been written so far. */
    async drain(limit = 1000) {
      const records = [];
      for (
        let page = await read(`fresh=true&limit=${limit}`);
        page.length > 0;
        page = await read(`limit=${limit}`)
      ) {
        records.push(...page);
        await ack(page.at(-1).position);
      }
      return records;
    },
  };
}

/** Posts messages one by one, so that each is a batch of its own. */
export async function postMessages(api: Api, ...messages: unknown[]): Promise<void> {
  for (const message of messages) await api.ok('POST', '/v1/feed', { message });
}

export function messagesOf(records: readonly { message?: unknown }[]): unknown[] {
  return records.map(({ message }) => message);
}
