import { readFileSync } from 'node:fs';
import { Redis, type Result } from 'ioredis';
import { maxRating, type Rating, toStars } from '../../core/rating.ts';
import type { Standing } from './schemas.ts';

declare module 'ioredis' {
  interface RedisCommander<Context> {
    standings(board: string, ...ids: string[]): Result<number[], Context>;
    place(boardCount: number, ...args: (string | number)[]): Result<number, Context>;
    page(board: string, limit: number, ...start: PageStart): Result<string, Context>;
  }
}

export type PageStart = ['offset', number] | ['around', id: string] | ['after', id: string, score: string];

export interface Page {
  readonly ids: string[];
  readonly offset: number;
  readonly firstRank: number;
  readonly lastScore: string;
}

export function boardOf(tag?: string): string {
  return tag === undefined ? 'all' : `tag:${tag}`;
}

/** Sorts best first and then oldest first, so that a place deep inside a tie costs what any other does. */
export function scoreOf(rating: Rating, addedSecond: number): number {
  return (maxRating - rating) * 2 ** 32 + Math.floor(addedSecond);
}

/** The peer's rankings: a sorted set for all photos and one for each tag. Each method is one script call. */
export class Boards {
  readonly #redis: Redis;

  constructor(url: string) {
    const lua = (name: string) => readFileSync(new URL(`redis/${name}.lua`, import.meta.url), 'utf8');
    this.#redis = new Redis(url, {
      enableAutoPipelining: true,
      scripts: {
        standings: { lua: lua('standings'), numberOfKeys: 1 },
        place: { lua: lua('place') },
        page: { lua: lua('page'), numberOfKeys: 1 },
      },
    });
  }

  /** The standings of those of these photos that are on the board. */
  async standings(tag: string | undefined, ids: string[]): Promise<{ items: Standing[]; missing: string[] }> {
    const reply = await this.#redis.standings(boardOf(tag), ...ids);
    const total = reply[0]!;
    const items: Standing[] = [];
    const missing: string[] = [];
    for (let index = 0, at = 1; index < ids.length; index++, at += 3) {
      const id = ids[index]!;
      const rank = reply[at + 1]!;
      const percentile = Math.round((10_000 * (total - rank + 1)) / total) / 100;
      if (rank === 0) missing.push(id);
      else items.push({ id, rating: toStars(reply[at]!), rank, ties: reply[at + 2]!, total, percentile });
    }
    return { items, missing };
  }

  /** Moves a photo on all of its boards, and returns its new rank. */
  place(id: string, tags: string[], rating: Rating, addedSecond: number): Promise<number> {
    const boards = [boardOf(), ...tags.map(boardOf)];
    return this.#redis.place(boards.length, ...boards, id, scoreOf(rating, addedSecond), scoreOf(rating, -1));
  }

  async page(tag: string | undefined, limit: number, start: PageStart): Promise<Page> {
    const reply = await this.#redis.page(boardOf(tag), limit, ...start);
    const [offset, firstRank, lastScore = '', ...ids] = reply.split(' ');
    return { ids, offset: Number(offset), firstRank: Number(firstRank), lastScore };
  }
}
