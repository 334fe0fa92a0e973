import openapiTS, { astToString } from 'openapi-typescript';
import { expect, test } from 'vitest';
import { startCluster } from '../support/cluster.ts';

const header = '// Generated from /openapi.json by `npm run client`. Do not edit.\n\n';

test("the client's types are those of the routes", async () => {
  const { api } = await startCluster({ shards: 1, worker: false });
  // A field with a default may be left out of a request.
  const types = await openapiTS(await api.ok('GET', '/openapi.json'), { defaultNonNullable: false });

  await expect(
    header + astToString(types),
    'client/schema.ts is stale. Run `npm run client`',
  ).toMatchFileSnapshot('../../client/schema.ts');
});
