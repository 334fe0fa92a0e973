import { contestOf } from './entry.ts';
import { scramble } from './hash.ts';
import { limits } from './limits.ts';
import { type Order, type OrderRules, orders, type Sort } from './orders.ts';
import { Problem } from './problem.ts';
import { parseTag } from './tag.ts';
import { parseTimeSpan, type TimeSpanBounds, type TimeSpanQuery } from './time-span.ts';

type Names<Name> = Name | readonly Name[];

/** The parameters that choose photos and their order, as a caller gives them. */
export interface QueryParameters extends TimeSpanQuery {
  readonly tag?: Names<string>;
  readonly anyTag?: Names<string>;
  readonly notTag?: Names<string>;
  readonly user?: Names<string | number>;
  readonly notUser?: Names<string | number>;
  readonly minVotes?: number;
  readonly sort?: Sort;
  readonly seed?: string | number;
}

export interface QueryFields extends TimeSpanBounds {
  /** What it ranks: the photos that it chooses, or their photographers. */
  readonly of: 'photos' | 'users';
  /** A photo must have all of these. If the first is that of a contest's entries, the query is of those entries. */
  readonly tags: readonly string[];
  readonly anyTags: ReadonlySet<string> | undefined;
  readonly notTags: ReadonlySet<string>;
  readonly users: ReadonlySet<string> | undefined;
  readonly notUsers: ReadonlySet<string>;
  readonly minVotes: number;
  /** Only a query by `users` may ask for this. */
  readonly withHidden: boolean;
  readonly order: Order;
  readonly rules: OrderRules;
}

/** A filter and an order. Cursors are sealed with `range` and `names`, so their spelling must stay. */
export interface Query extends QueryFields {
  /** Spells the times and `minVotes`. It is empty if they are the usual ones. */
  readonly range: string;
  /** Spells the tags after the first and the seed, with checksums of the users. It is empty if there are none. */
  readonly names: string;
  /** Names its board. */
  readonly key: string;
}

type Settings = Omit<OrderRules, 'seed'>;

/** The queries that are just an order and a tag, since reading one again would take as long as a rank does. */
const plainQueries = Object.fromEntries(Object.keys(orders).map((order) => [order, new Map()])) as Record<
  Order,
  Map<string | undefined, Query>
>;
const maxPlainQueries = 2000;

export const noNames: ReadonlySet<string> = new Set();

export function makeQuery(fields: Partial<QueryFields> & Pick<QueryFields, 'order' | 'rules'>): Query {
  const { of = 'photos', tags = [], anyTags, notTags = noNames, users, notUsers = noNames } = fields;
  const { order, rules, sinceMs, ageMs, untilMs, withHidden = false } = fields;
  const minVotes = fields.minVotes ?? usualVotes(order);
  const hasRange = (sinceMs ?? ageMs ?? untilMs) !== undefined || minVotes !== usualVotes(order);
  const range = hasRange ? [sinceMs, ageMs, untilMs, minVotes].join() : '';
  const hasNames = tags.length > 1 || anyTags || users || notTags.size + notUsers.size > 0 || rules.seed;
  const names = hasNames
    ? `${spell(rules.seed, tags.slice(1), anyTags, notTags)} ${checksum(users)} ${checksum(notUsers)}`
    : '';
  // The two boards that are always kept outlast a change of settings.
  const settings =
    order === 'rating' || order === 'latest'
      ? ''
      : `${rules.scale.lowest} ${rules.scale.highest} ${rules.halfLifeHours}`;
  const key = `${of} ${order} ${settings} ${range} ${names}:${tags[0] ?? ''}`;
  // biome-ignore format: one line for each kind of field
  return {
    tags, anyTags, notTags, users, notUsers,
    sinceMs, ageMs, untilMs, minVotes, withHidden,
    of, order, rules,
    range, names, key,
  };
}

/** Reads the query that a caller names. `order` is for the routes that have one of their own. */
export function parseQuery(
  given: QueryParameters,
  settings: Settings,
  order: Order = given.sort ?? 'rating',
): Query {
  const { tag, anyTag, notTag, user, notUser, since, until, minVotes, seed } = given;
  const more = anyTag ?? notTag ?? user ?? notUser ?? since ?? until ?? minVotes ?? seed;
  if (more !== undefined || typeof tag === 'object') return readQuery(given, settings, order);
  const known = plainQueries[order].get(tag);
  if (known?.rules.scale === settings.scale && known.rules.halfLifeHours === settings.halfLifeHours)
    return known;
  const query = readQuery(given, settings, order);
  if (plainQueries[order].size === maxPlainQueries) plainQueries[order].clear();
  if (tag === query.tags[0]) plainQueries[order].set(tag, query);
  return query;
}

function readQuery(given: QueryParameters, { scale, halfLifeHours }: Settings, order: Order): Query {
  const { tag, anyTag, notTag, user, notUser } = given;
  const count = countNames(given);
  if (count > limits.queryNames) {
    throw new Problem(
      'invalid',
      `The query names ${count} tags and users, and may name at most ${limits.queryNames}.`,
    );
  }
  if (given.seed !== undefined && order !== 'random')
    throw new Problem('invalid', 'A seed needs sort=random.');
  const { sinceMs, ageMs, untilMs } = parseTimeSpan(given);
  return makeQuery({
    tags: typeof tag === 'string' ? [parseTag(tag)] : tag && [...new Set(tag.map(parseTag))],
    anyTags: setOf(anyTag, parseTag),
    notTags: setOf(notTag, parseTag),
    users: setOf(user, String),
    notUsers: setOf(notUser, String),
    sinceMs,
    ageMs,
    untilMs,
    // A photo with no votes has no rating to be ranked by.
    minVotes: order === 'rating' ? Math.max(given.minVotes ?? 1, 1) : given.minVotes,
    order,
    rules: { scale, halfLifeHours, seed: String(given.seed ?? '') },
  });
}

/** Whether it is the ranking of all photos by rating, which the counters hold. */
export function isGlobal({ of, tags, order, range, names }: Query): boolean {
  return order === 'rating' && of === 'photos' && tags.length === 0 && range === '' && names === '';
}

export function isOfEntries({ tags }: QueryFields): boolean {
  return contestOf(tags[0]) !== undefined;
}

/** Every tag that it names. */
export function tagsOf({ tags, anyTags = noNames, notTags }: Query): readonly string[] {
  return anyTags.size + notTags.size === 0 ? tags : [...tags, ...anyTags, ...notTags];
}

/** Whether a photo with these tags passes its filters by tag. An entry is judged by its photo's tags. */
export function admitsTags(query: Query, photoTags: readonly string[]): boolean {
  const { tags, anyTags, notTags } = query;
  return (
    tags.every((tag) => photoTags.includes(contestOf(tag) ?? tag)) &&
    (!anyTags || photoTags.some((tag) => anyTags.has(tag))) &&
    (notTags.size === 0 || !photoTags.some((tag) => notTags.has(tag)))
  );
}

/** The query in which a list's photos have their ranks. A list that is no ranking shows those by rating in its first tag. */
export function rankingOf(query: Query): Query {
  if (orders[query.order].isRanking) return query;
  const { tags, sinceMs, ageMs, untilMs, minVotes, rules } = query;
  return makeQuery({
    tags: tags.slice(0, 1),
    sinceMs,
    ageMs,
    untilMs,
    minVotes: Math.max(minVotes, 1),
    order: 'rating',
    rules: { ...rules, seed: '' },
  });
}

/** Refuses a query that is not sorted by rating, for something that speaks of ratings. */
export function assertByRating({ order }: Query, what: string): void {
  if (order === 'rating') return;
  throw new Problem('invalid', `${what} needs a board in the order of ratings. Leave out sort=${order}.`);
}

export function assertRanking({ order }: Query): void {
  if (!orders[order].isRanking) throw new Problem('invalid', `sort=${order} gives no ranks. Leave it out.`);
}

/** A photo with no votes has no rank, unless a query asks for it. */
export function usualVotes(order: Order): number {
  return orders[order].isRanking ? 1 : 0;
}

export function countNames({ tag, anyTag, notTag, user, notUser }: QueryParameters): number {
  return countOf(tag) + countOf(anyTag) + countOf(notTag) + countOf(user) + countOf(notUser);
}

function countOf(names: Names<string | number> | undefined): number {
  return typeof names === 'object' ? names.length : Number(names !== undefined);
}

function setOf<Name extends string | number>(
  names: Names<Name> | undefined,
  parse: (name: Name) => string,
): Set<string> | undefined {
  return names === undefined ? undefined : new Set((typeof names === 'object' ? names : [names]).map(parse));
}

function spell(seed: string, ...lists: (Iterable<string> | undefined)[]): string {
  return JSON.stringify([seed, ...lists.map((list) => list && [...list].sort())]);
}

/** The same for any order of the names. Sorting and spelling 200 users would be a tenth of their page's cost, and no board has any. */
function checksum(names: ReadonlySet<string> | undefined): string {
  if (!names) return '';
  let sum = 0;
  for (const name of names) {
    let hash = 1;
    for (let at = 0; at < name.length; at++) hash = scramble(hash ^ name.charCodeAt(at));
    sum += hash >>> 0;
  }
  return `${names.size}/${sum}`;
}
