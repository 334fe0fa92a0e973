import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { packageRoot } from '../../core/package-root.ts';
import { test } from '../support/fixtures.ts';
import { temporaryFolder } from '../support/servers.ts';

/** What the examples leave to the app. Each loop is ended once it has shown that it works. */
const app = `
  let stopping, signal;
  const renew = () => ({ signal } = stopping = new AbortController());
  function updateSearchIndex({ type }) {
    console.log(type);
    if (type === 'photo.changed') stopping.abort();
  }
  function makeThumbnail(content) {
    stopping.abort();
    return { of: content };
  }`;

test('the examples in docs/client.md run as pasted, one after another', async ({ site, api }) => {
  const page = await readFile(join(packageRoot, 'docs/client.md'), 'utf8');
  const examples = [...page.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  const cwd = await temporaryFolder();
  await mkdir(join(cwd, 'node_modules'));
  await symlink(packageRoot, join(cwd, 'node_modules/rankshard'));
  await writeFile(join(cwd, 'app.mjs'), [app, ...examples].join('\nrenew();\n'));
  const task = await api.ok('POST', '/v1/queues/thumbnails/tasks', { content: 'dawn.jpg' });

  const env = { RANKSHARD_URL: api.url, RANKSHARD_KEY: site.keys.app };
  const { stdout } = await execa(process.execPath, ['app.mjs'], { cwd, env, timeout: 80_000 });
  expect(stdout.split('\n')).toEqual(['8edd-1 5', 'photo.added', 'photo.rated', 'photo.changed']);
  expect(await api.ok('GET', '/v1/photos/8edd-1')).toMatchObject({ hidden: true, votes: 1 });
  expect(await api.ok('GET', `/v1/tasks/${task.id}`)).toMatchObject({
    status: 'done',
    result: { of: 'dawn.jpg' },
  });
});
