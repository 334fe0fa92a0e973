import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TimeParser } from '../../cluster/files/readers/time-parser.ts';

const parse = (text, options = {}) =>
  new Date(new TimeParser({ note() {}, ...options }).parse(text, 'at')).toISOString();

test.for([
  '2024-01-31T18:30:00Z',
  '2024-01-31 18:30:00.000999+00',
  '2024-02-01T00:00+05:30',
  '2024-01-31 13:30:00 -0500',
  '2024/1/31 18:30',
  '31.01.2024 18:30',
  '31/01/2024 18:30',
  '1/31/2024, 6:30:00 PM',
  'Wed, 31 Jan 2024 18:30:00 GMT',
  'January 31, 2024 6:30 pm',
  '2024:01:31 18:30:00',
  '31-Jan-2024 18:30',
  '31. 1. 2024 18:30',
  '1706725800',
  '1706725800000',
])('%s is half past six on the last of January', (text) => {
  expect(parse(text)).toBe('2024-01-31T18:30:00.000Z');
});

test.for([
  ['01/02/2024', 'Pass --date-order'],
  ['45322', 'is not a time'],
  ['20240131', 'is not a time'],
  ['202401311830', 'is not a time'],
  ['31/01/24', 'is not a time'],
  ['2024-01-31 18:30 EST', 'is not a time'],
  ['2023-02-29', 'not a date and time that exists'],
  ['2023-02-29T00:00:00Z', 'not a date and time that exists'],
  ['2024-02-30T00:00:00Z', 'not a date and time that exists'],
  ['2024-04-31T00:00:00Z', 'not a date and time that exists'],
  ['2024-11-31T00:00:00.000Z', 'not a date and time that exists'],
  ['2024-01-31T25:00Z', 'not a date and time that exists'],
  ['31 Foo 2024', 'is not a time'],
])('%s is refused', ([text, message]) => {
  expect(() => parse(text)).toThrow(message);
});

test('--date-order decides, and a date that contradicts it is refused', () => {
  expect(parse('01/02/2024', { dateOrder: 'dmy' })).toMatch('2024-02-01');
  expect(parse('01/02/2024', { dateOrder: 'mdy' })).toMatch('2024-01-02');
  expect(() => parse('31/01/2024', { dateOrder: 'mdy' })).toThrow('exists');
});

test.for([
  ['2024-01-15 12:00', '2024-01-15T11:00'],
  ['2024-07-15 12:00', '2024-07-15T10:00'],
  ['2024-03-31 03:30', '2024-03-31T01:30'],
  ['2024-10-27 02:30', '2024-10-27T00:30'],
  ['2024-07-15 12:00Z', '2024-07-15T12:00'],
])('%s with --time-zone Europe/Berlin', ([text, utc]) => {
  expect(parse(text, { timeZone: 'Europe/Berlin' })).toMatch(utc);
});

test('every ISO time from the year 1 to 9999 reads back', () => {
  const dates = fc.date({ min: new Date('0001-01-01Z'), max: new Date('9999-12-31Z'), noInvalidDate: true });
  const times = new TimeParser({ note() {} });
  fc.assert(
    fc.property(dates, (date) => times.parse(date.toISOString(), 'at') === date.getTime()),
    { seed: 4, numRuns: 2000 },
  );
});
