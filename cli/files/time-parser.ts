import { LRUCache } from 'lru-cache';
import { Problem } from '../../core/problem.ts';
import { badCell } from './cell-values.ts';

export type DateOrder = 'dmy' | 'mdy';

export interface TimeOptions {
  /** How to read 01/02/2024. */
  readonly dateOrder?: DateOrder | undefined;
  /** The IANA zone of times that name none. */
  readonly timeZone?: string | undefined;
  readonly note: (message: string) => void;
}

const clock = String.raw`(?:(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s?([AP])M)? ?(Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)?)?`;
const spelling = (date: string): RegExp => new RegExp(`^${date}${clock}$`, 'i');
const weekday = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const yearFirst = spelling(String.raw`(\d{4})[-/.](\d\d?)[-/.](\d\d?)`);
const dotted = spelling(String.raw`(\d\d?)\. ?(\d\d?)\. ?(\d{4})`);
const slashed = spelling(String.raw`(\d\d?)[-/](\d\d?)[-/](\d{4})`);
const dayThenName = spelling(String.raw`${weekday}(\d\d?)[- ]([a-z]{3,9})\.?[- ](\d{4})`);
const nameThenDay = spelling(String.raw`${weekday}([a-z]{3,9})\.? (\d\d?),? (\d{4})`);
/** What programs mostly write. `Date.parse` reads it fastest, but would roll the 30th of February over. */
const plainUtc =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z$/;
/** From 1973 on. Shorter numbers could as well be a spreadsheet's days, or 20240131. */
const unixSeconds = /^[1-9]\d{8,9}([.,]\d+)?$/;
const unixMs = /^[1-9]\d{11,12}$/;
/** 202401311830 is also a count of milliseconds, in 1976. */
const runTogether = /^(19|20)\d\d(0[1-9]|1[0-2])([0-2]\d|3[01])([01]\d|2[0-3])[0-5]\d$/;

const months = 'january february march april may june july august september october november december'.split(
  ' ',
);
const minuteMs = 60_000;
const dayMs = 1440 * minuteMs;
/** The calendar repeats every 400 years, which gets round `Date.UTC` reading the year 50 as 1950. */
const fourCenturiesMs = 146_097 * dayMs;

/** Reads the usual spellings of a time into Unix milliseconds, and refuses any that could mean two things. */
export class TimeParser {
  readonly #options: TimeOptions;
  readonly #zone: Intl.DateTimeFormat | undefined;
  /** The zone's offset at the start of each day, since asking for it takes longer than all else in a row. */
  readonly #offsets = new LRUCache<number, number>({ max: 100_000 });
  #notedUtc = false;

  constructor(options: TimeOptions) {
    this.#options = options;
    const { timeZone } = options;
    try {
      if (timeZone) this.#zone = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    } catch {
      throw new Problem('invalid', `--time-zone ${timeZone} is unknown. Give a name such as Europe/Berlin.`);
    }
  }

  parse(value: unknown, label: string): number {
    const text = typeof value === 'object' ? '' : String(value);
    if (plainUtc.test(text)) return Date.parse(text);
    if (unixSeconds.test(text)) return Math.round(Number(text.replace(',', '.')) * 1000);
    if (unixMs.test(text) && !runTogether.test(text)) return Number(text);
    const parts = yearFirst.exec(text) ?? this.#reordered(text, label);
    if (!parts) throw badCell(label, value, 'is not a time, such as 2024-01-31T18:30:00Z or Unix seconds.');
    const wallMs = wallClockMs(parts);
    const zone = parts[9];
    const timeMs = zone === undefined ? this.#inZone(wallMs) : wallMs - offsetMs(zone);
    if (Number.isNaN(timeMs)) throw badCell(label, value, 'is not a date and time that exists.');
    return timeMs;
  }

  /** Matches the spellings that do not start with the year, and puts their parts in the order of those that do. */
  #reordered(text: string, label: string): (string | undefined)[] | undefined {
    const dayFirst = dotted.exec(text) ?? dayThenName.exec(text);
    const match = dayFirst ?? nameThenDay.exec(text) ?? slashed.exec(text);
    if (!match) return undefined;
    const [, first = '', second = '', year, ...time] = match;
    let order = dayFirst ? 'dmy' : /^\d/.test(first) ? this.#options.dateOrder : 'mdy';
    if (!order && (Number(first) > 12 || Number(first) === Number(second))) order = 'dmy';
    if (!order && Number(second) <= 12) {
      throw badCell(label, text, 'may have the day or the month first. Pass --date-order dmy or mdy.');
    }
    const [day, month] = order === 'dmy' ? [first, second] : [second, first];
    const named = months.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
    return [text, year, named ? String(named) : month, day, ...time];
  }

  /** Of an hour that clocks repeat, this takes the first. One that they skip is read with the offset before. */
  #inZone(wallMs: number): number {
    if (!this.#zone || Number.isNaN(wallMs)) {
      if (!this.#zone && !this.#notedUtc)
        this.#options.note('Times with no zone are read as UTC. Pass --time-zone for another.');
      this.#notedUtc = true;
      return wallMs;
    }
    const [before, after] = [this.#offsetAt(wallMs - dayMs), this.#offsetAt(wallMs + dayMs)];
    const fits = (offset: number): boolean => this.#offsetAt(wallMs - offset) === offset;
    return wallMs - (before === after || fits(before) || !fits(after) ? before : after);
  }

  #offsetAt(timeMs: number): number {
    const day = Math.floor(timeMs / dayMs);
    const offset = this.#offsetOn(day);
    return offset === this.#offsetOn(day + 1) ? offset : this.#askZone(timeMs);
  }

  #offsetOn(day: number): number {
    const offset = this.#offsets.get(day) ?? this.#askZone(day * dayMs);
    this.#offsets.set(day, offset);
    return offset;
  }

  #askZone(timeMs: number): number {
    return offsetMs(this.#zone?.format(timeMs).split('GMT')[1] ?? '');
  }
}

/** The time on the wall, as though it were UTC, or NaN if there is no such time. */
function wallClockMs(parts: readonly (string | undefined)[]): number {
  const year = Number(parts[1]) + 400;
  const month = Number(parts[2]);
  const day = Number(parts[3]);
  const hour = Number(parts[4] ?? 0);
  const minute = Number(parts[5] ?? 0);
  const second = Number(parts[6] ?? 0);
  const ms = parts[7] ? Number(parts[7].slice(0, 3).padEnd(3, '0')) : 0;
  const half = parts[8]?.toUpperCase();
  const dateMs = Date.UTC(year, month - 1, day);
  const dateExists =
    month >= 1 && month <= 12 && day >= 1 && (day <= 28 || dateMs < Date.UTC(year, month, 1));
  if (!dateExists || hour > (half ? 12 : 23) || minute > 59 || second > 59) return Number.NaN;
  const hours = half ? (hour % 12) + (half === 'P' ? 12 : 0) : hour;
  return dateMs - fourCenturiesMs + (hours * 60 + minute) * minuteMs + second * 1000 + ms;
}

function offsetMs(zone: string): number {
  if (zone === 'Z' || zone === '+00') return 0;
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d):?(\d\d)?:?(\d\d)?/.exec(zone) ?? [];
  if (Number(hours) > 23 || Number(minutes) > 59) return Number.NaN;
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
}
