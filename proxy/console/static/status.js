import { get } from './api.js';
import { byId, h, show } from './dom.js';
import { bytes, count, duration, sumOf } from './format.js';
import { History } from './history.js';
import { addShard, movePanel, rebalance } from './moves.js';
import { badge, facts, notice } from './parts.js';
import { poll } from './poll.js';
import { shardTable } from './shards.js';
import { slotMap } from './slot-map.js';
import { timeChart } from './time-chart.js';

/** The status counts every shard's photos, so it is not asked for more often. */
const pauseMs = 2000;

/** Keeps the health, the three figures and the shards up to date. */
export function watchStatus() {
  const history = new History();
  let shownAt;
  byId('add-shard').onclick = addShard;
  byId('rebalance').onclick = rebalance;

  void poll(pauseMs, async () => {
    try {
      // The move is kept in the index database, and the status says so when that is down.
      const [status, move] = await Promise.all([
        get('admin/status'),
        get('admin/rebalance').catch(() => null),
      ]);
      history.add(status, Date.now());
      shownAt = new Date();
      showHealth(status.healthy ? 'good' : 'bad', status.healthy ? 'Healthy' : 'Unhealthy', status.problems);
      showFigures(status, history);
      showShards(status.shards, move?.task);
      markStale(false);
    } catch (error) {
      const since = shownAt ? ` What you see is from ${shownAt.toLocaleTimeString()}.` : '';
      showHealth('bad', 'No answer', [error.message + since]);
      markStale(true);
    }
  });
}

function markStale(isStale) {
  for (const id of ['totals', 'vote-rate', 'lag', 'shards']) byId(id).classList.toggle('stale', isStale);
}

function showHealth(tone, word, problems) {
  document.title = tone === 'good' ? 'rankshard' : `${word} · rankshard`;
  show(byId('health'), badge(tone, word));
  show(
    byId('problems'),
    problems.map((problem) => notice('bad', problem)),
  );
}

const figure = (title, value) => [
  h('h2', { class: 'figure-title' }, title),
  h('p', { class: 'figure' }, value),
];

function showFigures({ shards, index, view }, { samples }) {
  const { votesPerSecond, lagMs } = samples.at(-1);
  show(
    byId('totals'),
    figure('Photos', count(sumOf(shards, 'photos'))),
    facts([
      ['Index database', index.up ? 'up' : badge('bad', 'down')],
      ['Worker', index.hasWorker ? 'running' : badge('warn', index.up ? 'none' : 'unknown')],
      ['Feed position', count(index.feedPosition)],
      ['Shards on disk', bytes(sumOf(shards, 'bytes'))],
      ["This proxy's ratings", view.warm ? bytes(view.bytes) : 'loading'],
    ]),
  );
  show(
    byId('vote-rate'),
    figure('Votes a second', count(votesPerSecond)),
    timeChart(samples, [['votesPerSecond', 'votes']], { leastTop: 10, format: count }),
  );
  show(
    byId('lag'),
    figure('Lag', duration(lagMs)),
    timeChart(
      samples,
      [
        ['viewLagMs', 'proxy'],
        ['relayLagMs', 'relay'],
        ['boardLagMs', 'tags'],
      ],
      { leastTop: 100, format: duration },
    ),
  );
}

function showShards(shards, move) {
  for (const id of ['add-shard', 'rebalance']) byId(id).disabled = Boolean(move);
  show(byId('move'), move && movePanel(move));
  show(byId('slots'), slotMap(shards, move?.progress?.range));
  show(byId('shard-table'), shardTable(shards, { mayDrain: !move && shards.length > 1 }));
}
