import { h } from './dom.js';
import { bytes, count, duration } from './format.js';
import { drainShard } from './moves.js';
import { badge, button, table } from './parts.js';
import { shardName, slotCount } from './slot-map.js';

const slowMs = 1000;

const lag = (ms) => h('span', { class: ms > slowMs && 'slow' }, duration(ms));

export function shardTable(shards, { mayDrain }) {
  const drain = ({ name }) =>
    button('Drain', () => drainShard(name), {
      class: 'quiet',
      'aria-label': `Drain ${name}`,
      disabled: !mayDrain,
    });
  const share = ({ slots }) => [count(slots), h('small', {}, ` ${Math.round((slots / slotCount) * 100)}%`)];
  return table(
    shards,
    [
      ['Shard', ({ name, address }) => [shardName(name), ' ', h('small', {}, address)], 'lead'],
      ['Health', ({ up }) => (up ? badge('good', 'up') : badge('bad', 'down'))],
      ['Slots', share, 'number'],
      ['Weight', ({ weight }) => String(weight), 'number'],
      ['Photos', ({ photos }) => count(photos), 'number'],
      ['Size', (shard) => bytes(shard.bytes), 'number'],
      ['Relay lag', ({ relayLagMs }) => lag(relayLagMs), 'number'],
      ['Tag lag', ({ boardLagMs }) => lag(boardLagMs), 'number'],
      ['', drain, 'number'],
    ],
    { class: 'stacks' },
  );
}
