import { randomBytes } from 'node:crypto';
import { chmod, chown, mkdir, mkdtemp, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { Problem } from '../../core/problem.ts';
import { findPostgres } from './programs.ts';
import { inherit, isolated, type Launch } from './server-process.ts';

export const superuser = 'rankshard';

/** How a PostgreSQL program gets at a server's folder. */
export interface ServerAccess {
  /** The folder's path, as the program must spell it. */
  readonly path: string;
  /** The open folder, which the program must inherit as descriptor 3. */
  readonly descriptor: number;
  /** Whom to run it as, where that is not us. */
  readonly account: Launch['account'];
}

const draftPrefix = 'draft-';

/** Makes `password` and `data` in a server's folder. `data` appears only once it is whole. */
export async function createPostgresData(folder: string, durable: boolean): Promise<void> {
  const initdb = join(await findPostgres(), 'initdb');
  await mkdir(folder, { recursive: true });
  await chmod(folder, 0o711);
  for (const name of await readdir(folder)) {
    if (name.startsWith(draftPrefix)) await rm(join(folder, name), { recursive: true, maxRetries: 10 });
  }
  const draft = await mkdtemp(join(folder, draftPrefix));
  await writeFile(join(folder, 'password'), randomBytes(24).toString('hex'), { mode: 0o600, flush: true });

  await withServerAccess(folder, async ({ path, descriptor, account }) => {
    if (account) {
      for (const file of [draft, join(folder, 'password')]) await chown(file, account.uid, account.gid);
    }
    const args = [
      `--pgdata=${join(path, basename(draft))}`,
      `--username=${superuser}`,
      `--pwfile=${join(path, 'password')}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      ...(durable ? [] : ['--no-sync']),
    ];
    const stdio = ['ignore', 'ignore', 'pipe', inherit(descriptor)] as const;
    await execa(initdb, args, { ...isolated, ...account, stdio }).catch((error) => {
      const reason = error.stderr?.split('\n')[0] || error.shortMessage;
      throw new Problem('unavailable', `Could not create a PostgreSQL server in ${folder}: ${reason}`);
    });
  });
  await rename(draft, join(folder, 'data'));
}

/**
 * PostgreSQL refuses to run as root, so root runs it under another account, which often may not pass through
 * the folder's parents (/root, say). On Linux it goes in through an inherited descriptor instead: that takes
 * no privilege and changes nobody's permissions.
 */
export async function withServerAccess<Result>(
  folder: string,
  work: (access: ServerAccess) => Promise<Result>,
): Promise<Result> {
  const isRoot = process.getuid?.() === 0;
  const account = isRoot ? await accountOf('postgres').catch(() => accountOf('nobody')) : undefined;
  const path = isRoot && process.platform === 'linux' ? '/proc/self/fd/3' : folder;
  const handle = await open(folder);
  try {
    return await work({ path, descriptor: handle.fd, account });
  } finally {
    await handle.close();
  }
}

async function accountOf(user: string): Promise<Launch['account']> {
  const [uid, gid] = await Promise.all([execa('id', ['-u', user]), execa('id', ['-g', user])]);
  return { uid: Number(uid.stdout), gid: Number(gid.stdout) };
}
