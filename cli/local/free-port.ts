import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { Problem } from '../../core/problem.ts';

/** Below the ports that the system gives to outgoing connections, so a stopped server's port stays free. */
const ports = { from: 15_000, to: 32_000 };
const maxTries = 100;

/** A loopback port on which nothing listens: `preferred` if it can be had. */
export async function freePort(preferred?: number): Promise<number> {
  if (preferred && (await isPortFree(preferred))) return preferred;
  for (let tries = 0; tries < maxTries; tries++) {
    const port = randomInt(ports.from, ports.to);
    if (await isPortFree(port)) return port;
  }
  throw new Problem('unavailable', `127.0.0.1 has no free port between ${ports.from} and ${ports.to}.`);
}

export function isPortFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer();
    probe.once('error', () => resolve(false));
    probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
  });
}
