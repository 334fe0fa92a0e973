import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { packageRoot } from '../../core/package-root.ts';
import { Api } from '../support/api.ts';
import { startCli } from '../support/cli.ts';
import { temporaryFolder } from '../support/servers.ts';

let app: string;
let installed: string;

const inApp = (command: string, args: string[], env = {}) => execa(command, args, { cwd: app, env });
const tsc = (...args: string[]) =>
  execa(
    join(packageRoot, 'node_modules/.bin/tsc'),
    ['--strict', '--skipDefaultLibCheck', '--module', 'nodenext', ...args],
    {
      cwd: app,
      reject: false,
    },
  );

beforeAll(async () => {
  app = await temporaryFolder(tmpdir());
  installed = join(app, 'node_modules/rankshard');
  // The suite has built it already.
  await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', app], { cwd: packageRoot });
  const [tarball] = await readdir(app);
  await writeFile(join(app, 'package.json'), '{ "private": true }');
  await inApp('npm', [
    'install',
    `./${tarball}`,
    '--engine-strict',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
  ]);
}, 240_000);

test('the package holds no source, and declarations for the client alone', async () => {
  const files = (await readdir(installed, { recursive: true })).filter(
    (file) => !file.startsWith('node_modules'),
  );
  const typeScript = files.filter((file) => /\.ts(buildinfo)?$/.test(file));
  expect(typeScript).toContain('dist/client/index.d.ts');
  expect(typeScript.filter((file) => !/^dist\/client\/.*\.d\.ts$/.test(file))).toEqual([]);
});

test('all that an app installs with it runs on Node 20.19', async () => {
  const namesOf = async (selector: string) =>
    JSON.parse((await inApp('npm', ['query', selector])).stdout).map(({ name }: { name: string }) => name);
  const unfitFor = (version: string) =>
    namesOf(`:attr(engines, [node]):not(:semver(${version}, :attr(engines, [node]), satisfies))`);
  expect(await unfitFor('20.19.0')).toEqual([]);
  expect(await unfitFor('20.18.0')).toContain('rankshard');
});

test('the lock file names no registry', async () => {
  expect(await readFile(join(packageRoot, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

test('a typed app ranks photos on `rankshard dev`, and needs no server code to do so', async () => {
  expect((await inApp('npx', ['--no', '--', 'rankshard', '--help'])).stdout).toContain('dev');
  const dev = startCli(['dev', '--port', '0', '--shards', '1'], { root: installed, cwd: app });
  await dev.printed(/\/console/);
  const env = parseEnv(await readFile(join(app, '.rankshard/env'), 'utf8')) as Record<string, string>;
  for (const path of ['/console', '/console/main.js', '/docs', '/openapi.json'])
    expect([path, (await new Api(env.RANKSHARD_URL!).get(path)).status]).toEqual([path, 200]);

  await cp(join(import.meta.dirname, 'app.mts'), join(app, 'app.mts'));
  const source = await readFile(join(app, 'app.mts'), 'utf8');
  await writeFile(
    join(app, 'wrong.mts'),
    `${source}
    await client.get('/v1/nowhere');
    await client.get('/v1/photos/{id}');
    await client.post('/v1/ranks', { body: { ids: [1] } });
    (await client.get('/v1/top')).items[0].nothing;
    (await client.top({ brief: true })).items[0].title;
    (await client.get('/v1/latest', { params: { query: { brief: true } } })).items[0].title;
    client.list('/v1/histogram');`,
  );
  const errors = (await tsc('app.mts', 'wrong.mts')).stdout.split('\n').filter((line) => /^\S/.test(line));
  expect(errors).toEqual(Array(7).fill(expect.stringMatching(/^wrong\.mts/)));

  // Elsewhere, with only the client and its one dependency at hand.
  const bare = await temporaryFolder();
  for (const path of [
    'app.mjs',
    'node_modules/undici',
    'node_modules/rankshard/package.json',
    'node_modules/rankshard/dist/client',
  ])
    await cp(join(app, path), join(bare, path), { recursive: true });
  const { stdout } = await execa(process.execPath, ['app.mjs'], { cwd: bare, env });
  expect(JSON.parse(stdout)).toEqual({ ranks: [1, 2, 2, 4], total: 4, titles: 4 });
  expect((await dev.stop()).exitCode).toBe(0);
}, 180_000);
