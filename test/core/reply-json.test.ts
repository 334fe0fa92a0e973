import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limits } from '../../core/limits.ts';
import { standingsJson, voteReplyJson } from '../../core/reply-json.ts';

const stars = fc.option(fc.integer({ min: 10_000, max: 50_000 }).map((units) => units / 10_000));
const percent = fc.option(fc.nat(10_000).map((units) => units / 100));
const count = fc.oneof(fc.integer(), fc.constantFrom(0, 9, 10, 100, 2 ** 31));
const id = fc.constant('ffff-2147483647');

test('the fast replies are just what JSON.stringify gives', () => {
  const standing = fc.record({
    id,
    rating: stars,
    rank: fc.option(count),
    ties: count,
    total: count,
    percentile: percent,
  });
  const ranks = fc.record({ items: fc.array(standing), missing: fc.array(fc.string({ unit: 'binary' })) });
  const vote = fc.record({
    id,
    rating: stars,
    previousRating: stars,
    average: stars,
    votes: count,
    rank: count,
  });
  fc.assert(
    fc.property(ranks, vote, (ranks, vote) => {
      expect([standingsJson(ranks), voteReplyJson(vote)]).toEqual([
        JSON.stringify(ranks),
        JSON.stringify(vote),
      ]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a full batch of the longest standings fits', () => {
  const most = -(2 ** 31);
  const longest = {
    id: 'ffff-2147483647',
    rating: 4.9999,
    rank: most,
    ties: most,
    total: most,
    percentile: -99.99,
  };
  const ranks = { items: Array(limits.batchItems).fill(longest), missing: [] };
  expect(standingsJson(ranks)).toBe(JSON.stringify(ranks));
});
