import type { Cluster } from '../../cluster/open.ts';
import { contestOf, entryTag } from '../../core/entry.ts';
import { type Order, orders } from '../../core/orders.ts';
import { Problem } from '../../core/problem.ts';
import { countNames, makeQuery, parseQuery, type Query, type QueryParameters } from '../../core/query.ts';
import { isBlind, keptBlind, type Revealing } from '../blindness.ts';
import type { Caller } from '../caller.ts';
import { catchUp, type Freshness } from '../freshness.ts';

export type Given = QueryParameters & Revealing & Freshness & { readonly voter?: string | number };

/** The query that a caller's parameters name. `order` is for the operations that have one of their own. */
export function queryOf(cluster: Cluster, caller: Caller, given: Given, order?: Order): Query {
  const { settings, scale } = cluster.topology;
  const query = parseQuery(given, { halfLifeHours: settings['hot.halfLifeHours'], scale }, order);
  const contest = query.tags[0];
  // A contest in any other place is a tag like the rest, and its votes have no part in the answer.
  if (contest === undefined || !cluster.contests.hasOwnVotes(contest)) return query;
  const entries = { ...query, tags: query.tags.with(0, entryTag(contest)) };
  if (!isBlind(cluster, caller, contest, given)) return makeQuery(entries);
  // Numbers of votes count too: where votes are likes, they are the standings.
  if (orders[query.order].isRanking || query.minVotes > 0) throw keptBlind(contest);
  if (query.order !== 'fewestVotes') return makeQuery(entries);
  return makeQuery({ ...entries, order: 'random', rules: { ...query.rules, seed: String(given.voter) } });
}

/** The same, once the view is as fresh as the caller asks. */
export async function freshQuery(
  cluster: Cluster,
  caller: Caller,
  given: Given,
  order?: Order,
): Promise<Query> {
  await catchUp(cluster, given);
  return cluster.view.readInTurn(caller.keyHash, countNames(given), () =>
    queryOf(cluster, caller, given, order),
  );
}

/** Whether a query's figures are to be kept from this caller. */
export function isBlindQuery(cluster: Cluster, caller: Caller, { tags }: Query, given: Revealing): boolean {
  const contest = contestOf(tags[0]);
  return contest !== undefined && isBlind(cluster, caller, contest, given);
}

/** The parameters of a batch, which may be in its URL or its body. */
export function joined<Parameters extends object>(
  inUrl: Parameters,
  inBody: Parameters | undefined,
): Parameters {
  if (!inBody) return inUrl;
  const twice = Object.keys(inBody).find((name) => name in inUrl);
  if (twice) throw new Problem('invalid', `${twice} is given both in the URL and in the body's query.`);
  return { ...inUrl, ...inBody };
}
