import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';

test('bad input gets a problem document that names the cause', async ({ api }) => {
  const photo = `/v1/photos/${(await api.addPhoto()).id}`;
  const cases: [method: string, path: string, body: unknown, cause: RegExp][] = [
    ['PUT', `${photo}/votes/v`, { score: 9.5 }, /score 9.5 is outside 1\.\.5/],
    ['PUT', `${photo}/votes/v`, { score: 3.00001 }, /four decimals/],
    ['PUT', `${photo}/votes/v`, { score: '3' }, /score must be number/],
    ['PUT', `${photo}/votes/v`, { score: 3, weight: 2 }, /unknown field "weight"/],
    ['PUT', `${photo}/votes/v`, undefined, /must be object/],
    ['PUT', `${photo}/votes/v`, '{"score":', /not valid JSON/],
    ['POST', '/v1/photos', '{"user":"a","meta":{"__proto__":1}}', /field __proto__/],
    ['PUT', `${photo}/votes/a%00b`, { score: 3 }, /voter contains a NUL/],
    ['POST', '/v1/photos', { title: 'no user' }, /user/],
    ['POST', '/v1/photos', { user: 2 ** 60 }, /user must be <=/],
    ['POST', '/v1/photos', { user: 'a', title: '\udc00' }, /title contains a lone surrogate/],
    ['POST', '/v1/photos', { user: 'a', meta: { '\0': 1 } }, /meta contains a NUL/],
    ['POST', '/v1/photos', '{"user":"a","meta":{"n":1e999}}', /meta is too large a number/],
    ['POST', '/v1/photos', '{"user":"a","meta":{"id":1234567890123456789}}', /Send it as a string/],
    ['POST', '/v1/photos', { user: 'a', meta: { tiny: Array(100).fill(5e-324) } }, /meta is larger/],
    ['POST', '/v1/photos', { user: 'a', tags: [' '] }, /tag cannot be empty/],
    ['POST', '/v1/photos', { user: 'a', addedAt: '2027-02-30T00:00:00Z' }, /addedAt/],
    ['POST', '/v1/photos', Buffer.from('{"user":"caf\xe9"}', 'latin1'), /not UTF-8/],
    ['GET', '/v1/photos/8edd-0', undefined, /not a photo id/],
    ['GET', '/v1/photos/8edd-2147483648/rank', undefined, /not a photo id/],
    ['GET', '/v1/photos', undefined, /either ids or key/],
    ['GET', '/v1/rank?rating=0.5', undefined, /rating 0.5 is outside/],
    ['GET', '/v1/top?limit=0', undefined, /limit must be >= 1/],
    ['GET', '/v1/top?fresh=maybe', undefined, /fresh must be boolean/],
    ['GET', '/v1/top?minRating=4&maxRating=3', undefined, /minRating is above/],
  ];
  for (const [method, path, body, cause] of cases) {
    const reply = await api.request(method, path, body);
    expect(reply.body).toMatchObject({ status: 400, code: 'invalid', detail: expect.stringMatching(cause) });
    expect(reply.headers.get('content-type')).toMatch(/^application\/problem\+json/);
  }
  expect((await api.request('POST', '/v1/photos', 'user=a', { 'content-type': 'text/plain' })).status).toBe(
    415,
  );
  expect((await api.get('/v1/nothing')).body.code).toBe('not_found');
});
