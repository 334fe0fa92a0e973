import { readdirSync, readFileSync } from 'node:fs';
import { sum } from './statistics.ts';

/** The unit of the times in /proc. */
const ticksPerSecond = 100;

/** A process and its children, which is all of a PostgreSQL server. */
function familyOf(pid: number): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return [pid, ...pids.filter((other) => statFields(other, 4, 4)[0] === pid)];
}

/** The user and system time of these processes and of their children, living or ended. */
export function cpuSeconds(pids: readonly number[]): number {
  return sum(pids.flatMap(familyOf).flatMap((pid) => statFields(pid, 14, 17))) / ticksPerSecond;
}

/** The most memory that a process has held, or 0 if it has ended. */
export function peakMegabytes(pid: number): number {
  return megabytesInStatus(pid, /VmHWM:\s*(\d+)/);
}

export function residentMegabytes(pid: number): number {
  return megabytesInStatus(pid, /VmRSS:\s*(\d+)/);
}

/** The peak of a process that ends with `work`. */
export async function peakMegabytesDuring(work: Promise<unknown>, pid: number): Promise<number> {
  let peak = 0;
  const timer = setInterval(() => {
    peak = Math.max(peak, peakMegabytes(pid));
  }, 50);
  await work.finally(() => clearInterval(timer));
  return peak;
}

function megabytesInStatus(pid: number, line: RegExp): number {
  return (Number(line.exec(readProc(pid, 'status'))?.[1] ?? 0) * 1024) / 1e6;
}

/** Fields of /proc/PID/stat, numbered as in proc(5). The second is a name, which may hold spaces. */
function statFields(pid: number, first: number, last: number): number[] {
  const stat = readProc(pid, 'stat');
  const fromThird = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fromThird.slice(first - 3, last - 2).map(Number);
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // It has ended.
  }
}
