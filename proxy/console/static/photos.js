import { get } from './api.js';
import { openDialog } from './dialog.js';
import { byId, h, show } from './dom.js';
import { ago, count, plural, rating } from './format.js';
import { badge, button, empty, theirs } from './parts.js';
import { openPhoto } from './photo.js';
import { livePanel } from './poll.js';

const pauseMs = 4000;
const listed = 6;
const found = 20;

/** Keeps the histogram and the two lists up to date, and answers look-ups. */
export function watchPhotos() {
  livePanel(byId('histogram'), pauseMs, async () => histogram(await get('histogram')));
  livePanel(byId('top'), pauseMs, async () => {
    const { items } = await get('top', { limit: listed });
    return photoList(items, 'No photo has a vote yet.', { ranked: true });
  });
  livePanel(byId('latest'), pauseMs, async () => {
    const { items } = await get('latest', { limit: listed });
    return photoList(items, 'No photos yet. POST /v1/photos adds one.');
  });
  byId('find').onsubmit = (event) => {
    event.preventDefault();
    find(byId('find-text').value);
  };
}

function histogram({ items, total }) {
  if (total === 0) return empty('Nothing is ranked yet.');
  const tallest = Math.max(1, ...items.map((bucket) => bucket.count));
  const bar = (bucket) =>
    h(
      'div',
      { title: `${bucket.from} to ${bucket.to}: ${plural(bucket.count, 'photo')}` },
      bucket.count > 0 && h('i', { style: { height: `${(bucket.count / tallest) * 100}%` } }),
    );
  return h(
    'figure',
    {},
    h('figcaption', { class: 'axis' }, plural(total, 'ranked photo')),
    h('div', { class: 'histogram' }, items.map(bar)),
    h(
      'div',
      { class: 'axis' },
      ['1', '2', '3', '4', '5'].map((stars) => h('span', {}, stars)),
    ),
  );
}

function photoList(photos, whenEmpty, { ranked = false } = {}) {
  const row = (photo) => [
    ranked && h('span', { class: 'rank' }, count(photo.rank)),
    h(
      'span',
      { class: 'about' },
      theirs(photo.title || photo.key || photo.id),
      h('small', {}, theirs(photo.user), ` · ${ranked ? photo.id : ago(photo.addedAt)}`),
    ),
    photo.hidden && badge('warn', 'hidden'),
    h('span', { class: 'number' }, rating(photo.rating), h('small', {}, plural(photo.votes, 'vote'))),
  ];
  if (photos.length === 0) return empty(whenEmpty);
  return h(
    'ol',
    { class: 'photos' },
    photos.map((photo) =>
      h(
        'li',
        {},
        button(row(photo), () => openPhoto(photo.id)),
      ),
    ),
  );
}

/** Looks for `text` as an id, as a key and as a user. */
function find(text) {
  const results = h('div', {});
  const dialog = openDialog('Find a photo', results);
  void dialog.run(async () => {
    const pages = await Promise.all([
      get('photos', { ids: text }),
      get('photos', { key: text, limit: found }),
      // A URL drops the segments "." and "..".
      /^\.\.?$/.test(text)
        ? { items: [] }
        : get(`users/${encodeURIComponent(text)}/photos`, { limit: found }),
    ]);
    const photos = [
      ...new Map(pages.flatMap(({ items }) => items).map((photo) => [photo.id, photo])).values(),
    ];
    if (photos.length === 1) {
      dialog.close();
      return openPhoto(photos[0].id);
    }
    const hasMore = pages.some(({ next }) => next);
    show(
      results,
      photoList(photos, 'No photo has that id, key or user.'),
      hasMore && h('small', {}, 'There are more. An id finds any of them.'),
    );
  });
}
