import { once } from 'node:events';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { demoPhoto } from '../../cli/local/demo-photos.ts';
import { isPortFree } from '../../cli/local/free-port.ts';
import { packageRoot } from '../../core/package-root.ts';
import { schemaState } from '../../postgres/migrate.ts';
import { Api } from '../support/api.ts';
import { defer } from '../support/cleanup.ts';
import { type CliOptions, runCli, startCli } from '../support/cli.ts';
import { connect } from '../support/databases.ts';
import { temporaryFolder } from '../support/servers.ts';

async function startDev(dir: string, flags: string[] = [], options?: CliOptions) {
  const cli = startCli(['dev', '--dir', dir, '--port', '0', ...flags], options);
  defer(() => cli.stop());
  await cli.printed(/set \+a\n/);
  const env = parseEnv(await readFile(join(dir, 'env'), 'utf8')) as Record<string, string>;
  return { ...cli, env, api: new Api(env.RANKSHARD_URL!, env.RANKSHARD_KEY) };
}

/** The process id and port of each running PostgreSQL server. */
async function serversIn(dir: string) {
  const names = (await readdir(join(dir, 'servers'))).filter((name) => name !== 'redis');
  return Promise.all(
    names.map(async (name) => {
      const lines = (await readFile(join(dir, 'servers', name, 'data/postmaster.pid'), 'utf8')).split('\n');
      return { pid: Number(lines[0]), port: Number(lines[3]) };
    }),
  );
}

function areFree(servers: { port: number }[]) {
  return Promise.all(servers.map(({ port }) => isPortFree(port))).then((free) => free.every(Boolean));
}

async function occupy(port: number) {
  const squatter = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  defer(() => squatter.close());
  await once(squatter, 'listening');
  return (squatter.address() as { port: number }).port;
}

/** Runs the printed commands in a shell, and returns the replies to the curl lines. */
async function paste(output: string, cwd: string) {
  const commands = output.match(/(?<=^ {2}).+/gm)!;
  const script = [...commands, 'printenv RANKSHARD_KEY'].join('; echo; ');
  const { stdout } = await execa('sh', ['-ec', script], { cwd, env: { no_proxy: '*' } });
  const lines = stdout.split('\n').filter(Boolean);
  return { key: lines.pop(), replies: lines.map((line) => JSON.parse(line)) };
}

test('an ordinary user gets a private, durable cluster, which Ctrl-C stops and the next start finds again', async () => {
  const home = await temporaryFolder();
  const dir = join(home, "Ann's ranks", 'x'.repeat(120));
  const user: { -readonly [Name in keyof CliOptions]: CliOptions[Name] } = { cwd: home };
  if (process.getuid?.() === 0) {
    // The project may sit where only root can read it.
    Object.assign(user, { uid: 65_534, gid: 65_534, root: join(home, 'package') });
    await mkdir(user.root!);
    const { packages } = JSON.parse(await readFile(join(packageRoot, 'package-lock.json'), 'utf8'));
    const needed = Object.keys(packages).filter(
      (path) => path && !packages[path].dev && !packages[path].optional,
    );
    await execa('cp', ['-RH', '--parents', 'package.json', 'dist', 'sql', 'proxy', ...needed, user.root!], {
      cwd: packageRoot,
    });
    await execa('chown', ['-R', '65534', home]);
  }

  const first = await startDev(dir, ['--shards', '1'], user);
  const { key, replies } = await paste(first.output(), home);
  expect(key).toBe(first.env.RANKSHARD_KEY);
  expect(replies).toMatchObject([
    { user: 'carol' },
    { next: null },
    { items: [{ rating: 4.75 }] },
    { rating: 4.2 },
  ]);
  expect((await stat(join(dir, 'env'))).mode & 0o777).toBe(0o600);
  expect(await connect(first.env.RANKSHARD_INDEX_URL!).query('show fsync')).toEqual([{ fsync: 'on' }]);
  const visible = first.output() + (await execa('ps', ['axww'])).stdout;
  for (const name of ['INDEX', 'REDIS', 'SPARE_SHARD']) {
    expect(visible.includes(new URL(first.env[`RANKSHARD_${name}_URL`]!).password)).toBe(false);
  }

  const twin = await runCli(['dev', '--dir', dir], user);
  expect(twin).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^rankshard dev is already running/),
  });

  const servers = [...(await serversIn(dir)), { port: Number(new URL(first.env.RANKSHARD_REDIS_URL!).port) }];
  expect((await first.stop('SIGINT')).exitCode).toBe(0);
  expect(await areFree(servers)).toBe(true);

  const second = await startDev(dir, ['--demo', '--shards', '3'], user);
  expect(second.output()).toContain('--shards is for a new cluster');
  expect(second.env.RANKSHARD_KEY).toBe(key);
  expect(second.env.RANKSHARD_SPARE_SHARD_URL).toBe(first.env.RANKSHARD_SPARE_SHARD_URL);
  expect(await second.api.all('/v1/latest?fresh=true')).toMatchObject([{ user: 'carol', rating: 4.75 }]);
});

test('the data outlives kill -9 of dev and of its servers, and the loss of their ports', async () => {
  const dir = await temporaryFolder();
  const first = await startDev(dir);
  const photos = await first.api.addPhotosRated(5, 4, 4, 3, 2, 1);
  await first.kill();

  const second = await startDev(dir);
  expect(await second.api.ranksOf(photos)).toEqual([1, 2, 2, 4, 5, 6]);
  await second.api.vote(photos[5], 'bob', 5);
  const servers = await serversIn(dir);
  for (const { pid } of servers) process.kill(pid, 'SIGKILL');
  await second.printed(/servers\/index has ended/);
  await second.kill();
  await expect.poll(() => areFree(servers)).toBe(true);
  for (const { port } of servers) await occupy(port);

  const third = await startDev(dir);
  expect(third.env.RANKSHARD_KEY).toBe(first.env.RANKSHARD_KEY);
  expect(await third.api.ranksOf(photos)).toEqual([1, 2, 2, 4, 6, 4]);

  const survivors = await serversIn(dir);
  await third.kill();
  await expect.poll(() => areFree(survivors)).toBe(true);
  // A server stops listening a moment before it has finished with its folder.
  await expect.poll(() => readdir(dir, { recursive: true }).then(String)).not.toContain('postmaster.pid');
});

test('the spare can be added as a shard, and the next start runs it and offers another', async () => {
  const dir = await temporaryFolder();
  const first = await startDev(dir, ['--shards', '1']);
  const photos = await first.api.addPhotosRated(5, 4, 4, 3, 2, 1);
  const spare = first.env.RANKSHARD_SPARE_SHARD_URL!;
  const added = await runCli(['shard', 'add', spare, '--name', 'annex'], { env: first.env });
  expect(added).toMatchObject({ exitCode: 0 });
  await first.stop();
  await occupy(Number(new URL(spare).port));

  const second = await startDev(dir);
  const { shards } = await second.api.ok('GET', '/v1/admin/status');
  expect(shards).toMatchObject([
    { name: 'shard-1', up: true, slots: 32_768 },
    { name: 'annex', up: true, slots: 32_768 },
  ]);
  expect(await second.api.ranksOf(photos)).toEqual([1, 2, 2, 4, 5, 6]);
  expect(await schemaState(connect(second.env.RANKSHARD_SPARE_SHARD_URL!), 'shard')).toBe('empty');
});

test('a first start and a demo fill that are cut short are finished by the next start', async () => {
  const dir = await temporaryFolder();
  const args = ['dev', '--dir', dir, '--port', '0', '--demo', '--shards', '1'];
  const creating = startCli(args);
  await expect.poll(() => readdir(join(dir, 'servers/index'))).toContain('password');
  await creating.kill();

  const filling = startCli(args);
  await filling.printed(/demo photos/);
  const [port, password] = await Promise.all(
    ['port', 'password'].map((file) => readFile(join(dir, 'servers/shard-1', file), 'utf8')),
  );
  const shard = connect(`postgres://rankshard:${password}@127.0.0.1:${Number(port)}/postgres`);
  await expect.poll(() => shard.query('select from rankshard.votes limit 1')).toHaveLength(1);
  await filling.kill();

  const dev = await startDev(dir, ['--demo']);
  const photos = await dev.api.all('/v1/top?limit=1000');
  expect(await dev.api.all('/v1/tags/spring-cup-final/results')).toMatchObject(Array(5).fill({ votes: 3 }));
  const expected = Array.from({ length: 2000 }, (_, index) => demoPhoto(index + 1, 0));
  expect(Object.fromEntries(photos.map(({ key, votes }) => [key, votes]))).toEqual(
    Object.fromEntries(expected.map(({ key, votes }) => [key, votes.length])),
  );
  const { replies } = await paste(dev.output(), packageRoot);
  expect(replies[3]).toMatchObject({ id: photos[0].id, rating: replies[2].rating });
  expect(replies[3].rank).toBeGreaterThan(1);
});

test('dev refuses a taken port, a missing PostgreSQL and a stranger’s env file, before it creates anything', async () => {
  const dir = await temporaryFolder();
  const refusal = async (flags: string[], env = {}) => {
    const { exitCode, stderr } = await runCli(['dev', '--dir', dir, ...flags], { env });
    expect(exitCode).toBe(1);
    return stderr;
  };
  expect(await refusal(['--port', `${await occupy(0)}`])).toMatch(/^Cannot listen on .* another --port\.$/);
  expect(await refusal([], { RANKSHARD_PG_BIN: dir })).toMatch(/^PostgreSQL 15 or later is not in/);
  await writeFile(join(dir, 'env'), 'MINE=1\n');
  expect(await refusal([])).toMatch(/env is not from rankshard dev/);
  expect(await readdir(dir)).toEqual(['env']);
});
