import fc from 'fast-check';
import { expect } from 'vitest';
import { keyCursors, textCursors } from '../../core/cursor.ts';
import { formatPhotoId, parsePhotoId } from '../../core/photo-id.ts';
import { orProblem, Problem } from '../../core/problem.ts';
import { foldTag } from '../../core/tag.ts';
import { test } from '../support/fixtures.ts';
import { fuzzing } from '../support/fuzz.ts';

type Schema = ReturnType<typeof JSON.parse>;

/** Names of things that exist, so that requests get past their look-ups. */
const known = ['8edd-1', 'fa47-1', 'alice', 'sun', 'k', '1', '2', 'jobs'];
const text = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...known) },
  fc.constantFrom(
    '',
    ' ',
    '\0',
    '\ud800',
    '%',
    '\\',
    '"',
    "'",
    '{',
    'NULL',
    '__proto__',
    'İ',
    'ffff-2147483647',
    'x'.repeat(3000),
    '😀'.repeat(256),
  ),
  fc.string({ unit: 'binary', maxLength: 12 }),
);
const number = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: 0, max: 5 }) },
  fc.constantFrom(-1, 1e-7, 0.5, 4.5, 1000, 2 ** 31 - 1, 2 ** 31, 2 ** 53 - 1, 2 ** 63, 1e21, 1e308, -1e308),
);
const time = fc.constantFrom(
  '2027-01-01T08:00:00Z',
  '0000-01-01T00:00:00+23:59',
  '0001-01-01T00:00:00Z',
  '9999-12-31T23:59:59.999999Z',
  '9999-12-31T23:59:59-23:59',
  '2016-12-31T23:59:60Z',
  '2027-01-01 08:00:00+01',
);
const anything = fc.oneof(
  text,
  number,
  fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }),
  fc.record({ deep: text }),
);

/** Values that mostly fit a schema, as the checks behind it are reached only by those. */
function valuesOf(schema: Schema, document: Schema): fc.Arbitrary<unknown> {
  const inner = (each: Schema) => valuesOf(each, document);
  if (schema.$ref) return inner(document.components.schemas[schema.$ref.split('/').at(-1)]);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(inner));
  const ofType = (type: string): fc.Arbitrary<unknown> => {
    if (schema.enum) return fc.constantFrom(...schema.enum);
    if (type === 'string') return schema.format === 'date-time' ? time : text;
    if (type === 'integer' || type === 'number') return number;
    if (type === 'boolean') return fc.boolean();
    if (type === 'null') return fc.constant(null);
    if (type === 'array') return fc.array(inner(schema.items ?? {}), { maxLength: 3 });
    if (!schema.properties) return anything;
    const fields = Object.entries(schema.properties).map(([name, field]) => [name, inner(field)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
  };
  return fc.oneof({ weight: 12, arbitrary: fc.oneof(...[schema.type].flat().map(ofType)) }, anything);
}

const inUrl = (value: unknown) =>
  typeof value === 'string' && !value.isWellFormed()
    ? '%ED%A0%80'
    : encodeURIComponent(typeof value === 'string' ? value : JSON.stringify(value));

/** A long poll would be a hang of the kind that was asked for. */
const withoutWait = (_name: string, value: unknown) =>
  _name === 'wait' && Number(value) > 0 && Number(value) <= 60 ? 0.01 : value;

test('no request that the OpenAPI document suggests gives a 500, hangs, or stops the relay', async ({
  api,
  site,
}) => {
  const document = await api.ok('GET', '/openapi.json');
  const operations = Object.entries<Schema>(document.paths).flatMap(([path, methods]) =>
    Object.entries<Schema>(methods).map(([method, operation]) => ({
      path,
      method: method.toUpperCase(),
      ...operation,
    })),
  );
  expect(operations.length).toBeGreaterThan(40);
  for (const user of ['alice', 'hello'])
    await api.addPhoto({ user, key: 'k', tags: ['sun'], base: { rating: 3 } });
  await api.ok('PUT', '/v1/feed/readers/jobs', {});

  const failures = [];
  let successes = 0;
  const deletionsLast = operations.toSorted(
    (a, b) => Number(a.method === 'DELETE') - Number(b.method === 'DELETE'),
  );
  for (const { path, method, parameters = [], requestBody } of deletionsLast) {
    const properties = Object.fromEntries(parameters.map(({ name, schema }: Schema) => [name, schema]));
    const required = parameters.filter((each: Schema) => each.required).map(({ name }: Schema) => name);
    const requests = fc.tuple(
      valuesOf({ type: 'object', properties, required }, document),
      requestBody
        ? valuesOf(Object.values<Schema>(requestBody.content)[0].schema, document)
        : fc.constant(undefined),
    );
    for (const [drawn, body] of fc.sample(requests, fuzzing(40))) {
      const values: Record<string, unknown> = Object(drawn);
      const query = Object.keys(properties)
        .filter((name) => name in values && !path.includes(`{${name}}`))
        .map((name) => `${name}=${inUrl(withoutWait(name, values[name]))}`);
      const url = `${path.replace(/{(\w+)}/g, (_: string, name: string) => inUrl(values[name] ?? 'x'))}?${query.join('&')}`;
      const reply = await api.request(method, url, JSON.stringify(body, withoutWait));
      if (reply.status < 300) successes++;
      else if (reply.status >= 500 || typeof reply.body.code !== 'string')
        failures.push([method, url.slice(0, 200), body, reply.body]);
    }
  }
  expect(failures).toEqual([]);
  expect(successes).toBeGreaterThan(operations.length * 3);
  await site.settle();
  expect(await site.run('verify')).toMatchObject({ exitCode: 0 });
});

test('any text is an id or a cursor, or gets a problem', () => {
  const encoded = fc
    .jsonValue()
    .map((place) => Buffer.from(JSON.stringify([1, place])).toString('base64url'));
  fc.assert(
    fc.property(fc.oneof(text, encoded, fc.stringMatching(/^[0-9a-g]{3,5}-\d{0,12}$/)), (input) => {
      const id = orProblem(() => parsePhotoId(input));
      if (typeof id === 'number') expect(formatPhotoId(id)).toBe(input);
      for (const cursors of [keyCursors, textCursors]) {
        expect(orProblem(() => cursors.parse(['top'], input))).toMatchObject({ code: 'invalid' });
      }
    }),
    fuzzing(2000),
  );
});

test('a cursor that was altered is refused, or still means the same place', () => {
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.string({ maxLength: 2 }));
  const property = fc.property(fc.string({ unit: 'binary' }), edit, (place, [where, cut, added]) => {
    const cursor = textCursors.page(['tags'], [place, ''], 1, (item) => item).next!;
    const at = where % cursor.length;
    const read = orProblem(() =>
      textCursors.parse(['tags'], cursor.slice(0, at) + added + cursor.slice(at + cut)),
    );
    return read instanceof Problem || read === place;
  });
  fc.assert(property, fuzzing(2000));
});

test('a stored tag spells itself, so that it can be asked for and imported again', () => {
  const unit = fc.oneof(
    fc.constantFrom(...'İΣΆẞǅ \u0307\u0301\u0345\u2000'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => foldTag(foldTag(text)) === foldTag(text)),
    fuzzing(2000),
  );
});
