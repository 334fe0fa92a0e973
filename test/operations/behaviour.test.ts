import { beforeAll, describe, expect, test } from 'vitest';
import type { Client } from '../../client/client.ts';
import { limits } from '../../core/limits.ts';
import { startCluster, type TestCluster } from '../support/cluster.ts';
import { farOff, now } from '../support/contests.ts';
import { waysIn } from '../support/ways-in.ts';

const fresh = true;
const outcomeOf = (call: Promise<unknown>) =>
  call.then(
    () => 'ok',
    ({ name, status, code }) => `${name === 'RankshardError' ? status : name} ${code}`,
  );

describe.each(Object.entries(waysIn))('%s', (_name, connect) => {
  let site: TestCluster;
  let app: Client;
  let reader: Client;
  let monitor: Client;
  let admin: Client;

  beforeAll(async () => {
    site = await startCluster();
    [app, reader, monitor, admin] = await Promise.all(
      (['app', 'read', 'monitor', 'admin'] as const).map((role) => connect(site, role)),
    );
  });

  test('a photo is added, voted on, ranked, listed, changed and deleted', async () => {
    const [dawn, dusk] = [
      await app.addPhoto({ user: 7, key: 17, title: 'Dawn', tags: ['Sky'] }),
      await app.addPhoto({ user: 'bea', tags: ['sky'], base: { rating: 4.5, votes: 2 } }),
    ];
    expect(dawn).toMatchObject({ user: '7', key: '17', tags: ['sky'], rating: null, rank: null });
    expect(await app.vote('key:17', 8, 5)).toStrictEqual({
      id: dawn.id,
      rating: 5,
      previousRating: null,
      average: 5,
      votes: 1,
      rank: 1,
    });
    expect(await reader.rank(dusk.id, { tag: 'sky', fresh })).toStrictEqual({
      id: dusk.id,
      rating: 4.5,
      rank: 2,
      ties: 1,
      total: 2,
      percentile: 50,
    });
    const page = await app.top({ tag: 'sky', limit: 1, voter: 8, fresh });
    expect(page.items).toStrictEqual([{ ...(await app.photo(dawn.id)), score: 5 }]);
    expect((await app.top({ tag: 'sky', cursor: page.next, brief: true })).items).toStrictEqual([
      { id: dusk.id, rating: 4.5, votes: 2, rank: 2 },
    ]);
    expect((await app.userVotes(8)).items).toStrictEqual([
      { photo: dawn.id, voter: '8', score: 5, at: expect.any(String), key: '17', user: '7', title: 'Dawn' },
    ]);
    expect(await app.updatePhoto(dawn.id, { title: null })).toMatchObject({ title: null, points: 5 });
    expect(await app.deletePhoto(dawn.id)).toBeUndefined();
    expect(await outcomeOf(app.photo(dawn.id))).toBe('404 not_found');
  });

  test('bad input is refused with its cause', async () => {
    const { id } = await app.addPhoto({ user: 'cal' });
    const refusals: [Promise<unknown>, RegExp][] = [
      [app.vote(id, 'x', 9), /score 9 is outside 1\.\.5/],
      [app.vote(id, 'x', Number.NaN), /score must be number/],
      [app.vote(id, 2 ** 60, 3), /safe integer/],
      [app.rank('no id'), /is not a photo id/],
      [app.vote('8edd-1', null, 5), /voter is missing/],
      [app.top({ minVote: 3 }), /no query parameter "minVote"/],
      [app.top({ notTag: new Set(['nsfw']) }), /notTag must be text/],
      [app.top({ limit: 0 }), /limit must be >= 1/],
      [app.addPhoto({ user: 'a\0' }), /NUL/],
      [app.addPhoto({ user: 'a', titel: 'b' }), /unknown field "titel"/],
      [app.addPhoto({ user: 'a', meta: JSON.parse('{"__proto__":{}}') }), /__proto__/],
      [app.addPhoto({ user: 'a', title: 'x'.repeat(limits.bodyBytes) }), /body is larger/],
      [app.get('/v1/nothing'), /no such route/],
    ];
    await Promise.all(refusals.map(([call, cause]) => expect(call).rejects.toThrow(cause)));
  });

  test('each role may do its own work, and no other', async () => {
    const calls = (client: Client) =>
      Promise.all(
        [
          client.top(),
          client.top({ voter: 'x' }),
          client.addPhoto({ user: 'dee' }),
          client.get('/v1/admin/status'),
          client.tasks('rankshard'),
        ].map(async (call) => (await outcomeOf(call)).replace('403 forbidden', 'no')),
      );
    expect(await Promise.all([reader, app, monitor, admin].map(calls))).toEqual([
      ['ok', 'no', 'no', 'no', 'no'],
      ['ok', 'ok', 'ok', 'no', 'no'],
      ['no', 'no', 'no', 'ok', 'no'],
      ['ok', 'ok', 'ok', 'ok', 'ok'],
    ]);
    const { address } = (await admin.get('/v1/admin/status')).shards[0];
    expect(JSON.stringify(await monitor.get('/v1/admin/status'))).not.toContain(address.split('/')[1]);
  });

  test('a profile has no hidden photo unless the app asks for it', async () => {
    const best = await app.addPhoto({ user: 'eve', base: { rating: 5 } });
    const other = await app.addPhoto({ user: 'eve', base: { rating: 2 } });
    await app.hide(best.id);
    const profile = async (query = {}) => [
      (await app.userPhotos('eve', { sort: 'rating', fresh, ...query })).items.map(({ id }) => id),
      (await app.user('eve', query)).photos,
    ];
    expect(await profile()).toEqual([[other.id], (await app.userRank('eve', { fresh })).photos]);
    expect(await profile({ hidden: true })).toEqual([[best.id, other.id], 2]);
    expect(await outcomeOf(reader.user('eve', { hidden: true }))).toBe('403 forbidden');
    expect(await outcomeOf(reader.photo(best.id))).toBe('404 not_found');
  });

  test('in a grid, a key that two users have fails alone', async () => {
    const [, , own] = await Promise.all([
      app.addPhoto({ user: 'fay', key: 'shared' }),
      app.addPhoto({ user: 'gus', key: 'shared' }),
      app.addPhoto({ user: 'gus', key: 'own' }),
    ]);
    expect((await reader.photos(['key:shared', 'key:none', 'key:own'])).items).toMatchObject([
      { error: { status: 409, code: 'conflict' } },
      { id: own.id },
    ]);
  });

  test('a blind contest tells an app no figure until it closes, unless the app asks', async () => {
    const tag = 'jury';
    await app.setContest(tag, { closesAt: farOff, ownVotes: true, blind: true });
    const entries = [];
    for (const user of 'abcdefgh') entries.push(await app.addPhoto({ user, tags: [tag] }));
    const [{ id }] = entries;
    const offered = async () => (await app.next({ tag, voter: 'tariq', fresh })).items;
    const before = await offered();
    expect(before).toHaveLength(entries.length);

    const blank = { rating: null, previousRating: null, average: null, votes: null, rank: null };
    expect(await app.vote(id, 'ines', 4.321, { tag })).toStrictEqual({ id, ...blank });
    expect(await app.unvote(id, 'nobody', { tag })).toStrictEqual({ id, ...blank });
    const voted = before.slice(0, 3).map((entry) => entry.id);
    expect(await Promise.all(voted.map((each) => app.vote(each, 'mei', 4.321, { tag })))).toStrictEqual(
      voted.map((each) => ({ id: each, ...blank })),
    );
    // Even its order is as it was before the votes.
    expect(await offered()).toEqual(before);
    expect((await app.latest({ tag, fresh })).items).toEqual(entries.toReversed());
    expect(await app.photo(id, { tag, voter: 'ines' })).toEqual({ ...entries[0], score: 4.321 });
    expect((await app.photos([id], { tag })).items).toEqual([entries[0]]);
    expect((await app.userVotes('ines')).items).toMatchObject([{ tag, score: null }]);
    expect((await app.userVotes('ines', { reveal: true })).items).toMatchObject([{ tag, score: 4.321 }]);
    expect(await app.voteOf(id, 'ines', { tag })).toMatchObject({ score: 4.321 });

    const standings = (client: Client, query: object) =>
      Promise.all(
        [
          client.top(query),
          client.top({ ...query, brief: true }),
          client.latest({ ...query, minVotes: 1 }),
          client.rank(id, query),
          client.around(id, query),
          client.rankOfRating(3, query),
          client.histogram(query),
          client.photographers(query),
          client.userRank('a', query),
          client.photoVotes(id, query),
        ].map(outcomeOf),
      ).then((outcomes) => [...new Set(outcomes)]);
    await reader.latest({ tag, fresh });
    expect(await standings(app, { tag })).toEqual(['403 forbidden']);
    expect(await standings(reader, { tag, reveal: true })).toEqual(['403 forbidden']);
    expect(await standings(app, { tag, reveal: true })).toEqual(['ok']);
    expect(await app.vote(id, 'ines', 4.321, { tag, reveal: true })).toMatchObject({
      rating: 4.321,
      rank: 1,
    });

    await app.setContest(tag, { closesAt: now });
    expect(await standings(app, { tag })).toEqual(['ok']);
    expect(await reader.photo(id, { tag, fresh })).toMatchObject({ rating: 4.321, rank: 1, title: null });
    // A worker announces the close, which must not land in a later test's feed.
    for await (const { type } of app.follow('closes', { from: 'start' }))
      if (type === 'contest.closed') break;
  });

  test("with a contest's tag, a photo has its figures there, and none if it has not entered", async () => {
    const tag = 'cup';
    await app.setContest(tag, { ownVotes: true });
    const entered = await app.addPhoto({ user: 'hal', tags: [tag] });
    const outside = await app.addPhoto({ user: 'ivy' });
    await Promise.all([app.vote(entered.id, 'v', 1), app.vote(outside.id, 'v', 2)]);
    await app.vote(entered.id, 'v', 5, { tag });
    expect((await app.photos([outside.id, entered.id], { tag, voter: 'v', fresh })).items).toMatchObject([
      { id: outside.id, rating: null, votes: 0, rank: null, score: null },
      { id: entered.id, rating: 5, votes: 1, rank: 1, score: 5, tags: [tag] },
    ]);
  });

  test('the vote limit refuses a voter, and says for how long', async () => {
    const { id } = await app.addPhoto({ user: 'jon' });
    await admin.patch('/v1/admin/config', { body: { 'votes.perMinute': 1 } });
    await expect.poll(() => outcomeOf(app.vote(id, 'eager', 3))).toBe('429 rate_limited');
    await expect(app.vote(id, 'eager', 3)).rejects.toMatchObject({ retryAfterMs: expect.any(Number) });
    await admin.patch('/v1/admin/config', { body: { 'votes.perMinute': 0 } });
  });

  test('the feed and a queue are followed until their signal aborts', async () => {
    await app.addReader('search');
    const stopping = new AbortController();
    const large = 'é'.repeat(20_000);
    const working = app.work('thumbs', ({ content }) => content, { signal: stopping.signal });
    const { id } = await app.enqueue('thumbs', { content: large });
    expect(await app.waitForTask(id)).toMatchObject({ status: 'done', result: large });
    expect((await app.tasks('thumbs')).items).toStrictEqual([await app.task(id)]);

    await app.postMessage({ message: { at: new Date(0) } });
    for await (const record of app.follow('search', { signal: stopping.signal })) {
      expect(record).toMatchObject({ type: 'message', message: { at: '1970-01-01T00:00:00.000Z' } });
      stopping.abort();
    }
    await working;
  });

  test('an app may watch the erasure that it started, and no other task of the cluster', async () => {
    const { id } = await app.addPhoto({ user: 'kim' });
    expect(await app.waitForTask((await app.eraseUser('kim')).id)).toMatchObject({ status: 'done' });
    expect(await outcomeOf(app.photo(id))).toBe('404 not_found');
    const verify = await admin.post('/v1/admin/verify');
    expect(await outcomeOf(app.task(verify.id))).toBe('403 forbidden');
    expect(await admin.waitForTask(verify.id)).toMatchObject({ result: { total: 0 } });
  });

  test('a result is the caller’s to change', async () => {
    const { id } = await app.addPhoto({
      user: 'lou',
      tags: ['own'],
      meta: { iso: [100] },
      base: { rating: 3 },
    });
    const read = () =>
      Promise.all([
        app.top({ tag: 'own', fresh }),
        app.rank(id, { tag: 'own' }),
        admin.get('/v1/admin/config'),
      ]);
    const first = await read();
    const kept = structuredClone(first);
    const spoil = (value: object): void => {
      for (const [name, inner] of Object.entries(value)) {
        if (typeof inner === 'object' && inner !== null) spoil(inner);
        else value[name] = 'spoiled';
      }
    };
    spoil(first);
    expect(await read()).toStrictEqual(kept);
  });

  test('an app can list what it has made, and remove a chart', async () => {
    const { id } = await app.addPhoto({ user: 'lister', tags: ['listed-cup'] });
    await app.vote(id, 'counted', 4);
    expect(await app.countUserVotes('counted')).toEqual({ total: 1 });

    await app.setContest('listed-cup', { closesAt: now });
    await app.results('listed-cup');
    await app.hide(id);
    expect(JSON.stringify(await app.previewRecount('listed-cup'))).toContain(id);

    await app.addReader('listed');
    expect(await app.reader('listed')).toMatchObject({ name: 'listed' });
    expect((await app.readers()).items.map(({ name }) => name)).toContain('listed');
    await app.enqueue('listed', { content: {} });
    expect(JSON.stringify(await app.queues())).toContain('"listed"');

    await app.setChart('listed', { size: 3 });
    await app.publishChart('listed');
    expect((await app.editions('listed')).items).toMatchObject([{ edition: 1 }]);
    expect((await app.charts()).items).toMatchObject([{ name: 'listed' }]);
    await app.deleteChart('listed');
    expect((await app.charts()).items).toEqual([]);
  });
});
