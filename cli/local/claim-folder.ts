import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { Problem } from '../../core/problem.ts';

/** Relative, because a socket's path may be only about 100 bytes long. */
const lock = 'dev.sock';

/**
 * Moves this process into `folder`, and keeps every other `dev` out until the process ends. The lock is a
 * listening socket: unlike a pid file, it cannot look held after a crash or a reboot.
 */
export async function claimFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    process.chdir(folder);
    if (await listen()) return;
    if (!(await isAnswered())) {
      await rm(lock, { force: true });
      if (await listen()) return;
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Problem('misconfigured', `Cannot keep data in ${folder} (${code}). Pass another --dir.`);
  }
  throw new Problem('busy', `rankshard dev is already running in ${folder}. Stop it, or pass another --dir.`);
}

function listen(): Promise<boolean> {
  const server = createServer((socket) => socket.destroy()).unref();
  return succeeds(once(server.listen(lock), 'listening'), 'EADDRINUSE');
}

function isAnswered(): Promise<boolean> {
  const socket = connect(lock);
  return succeeds(once(socket, 'connect'), 'ECONNREFUSED').finally(() => socket.destroy());
}

async function succeeds(attempt: Promise<unknown>, expectedFailure: string): Promise<boolean> {
  try {
    await attempt;
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === expectedFailure) return false;
    throw error;
  }
}
