import { get } from './api.js';
import { byId, h } from './dom.js';
import { count, duration } from './format.js';
import { badge, empty, table, theirs } from './parts.js';
import { livePanel } from './poll.js';

/** Listing the queues counts their tasks. */
const pauseMs = 10_000;
const limit = 100;

function watchList(id, path, whenEmpty, columns) {
  livePanel(byId(id), pauseMs, async () => {
    const { items, next } = await get(path, { limit });
    if (items.length === 0) return empty(whenEmpty);
    return [
      h('div', { class: 'scrolls' }, table(items, columns)),
      next && h('small', {}, `These are the first ${limit}.`),
    ];
  });
}

export function watchQueues() {
  watchList('queues', 'queues', 'No queue holds a task.', [
    ['Queue', ({ queue }) => theirs(queue), 'lead'],
    ['Pending', ({ pending }) => count(pending), 'number'],
    ['Running', ({ running }) => count(running), 'number'],
    ['Done', ({ done }) => count(done), 'number'],
    ['Failed', ({ failed }) => h('span', { class: failed > 0 && 'slow' }, count(failed)), 'number'],
  ]);
}

export function watchReaders() {
  watchList('readers', 'feed/readers', 'No app reads the feed.', [
    ['Reader', ({ name }) => theirs(name), 'lead'],
    ['State', ({ state }) => badge(state === 'ok' ? 'good' : 'bad', state)],
    ['Behind', ({ lag }) => count(lag), 'number'],
    ['Lag', ({ lagMs }) => duration(lagMs), 'number'],
  ]);
}
