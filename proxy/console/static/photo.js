import { call, get } from './api.js';
import { openDialog } from './dialog.js';
import { h, show } from './dom.js';
import { count, rating } from './format.js';
import { facts, notice, theirs } from './parts.js';

/** Shows all about one photo, with a button that hides it or shows it again. */
export function openPhoto(id) {
  const content = h('div', { class: 'photo' });
  const dialog = openDialog(`Photo ${id}`, content);

  function present(photo) {
    const { hidden } = photo;
    show(content, photoView(photo));
    dialog.offer(hidden ? 'Show again' : 'Hide', async () =>
      present(await call('PATCH', `photos/${id}`, { hidden: !hidden })),
    );
  }

  void dialog.run(async () => present(await get(`photos/${id}`)));
}

function photoView(photo) {
  const { title, hidden, tags, key, url, base, meta } = photo;
  return [
    title && h('h3', {}, theirs(title)),
    hidden && notice('warn', 'It is hidden: it has no rank, is in no list, and takes no votes.'),
    tags.length > 0 &&
      h(
        'ul',
        { class: 'tags' },
        tags.map((tag) => h('li', {}, theirs(tag))),
      ),
    facts(
      [
        ['Rank', count(photo.rank)],
        ['Rating', rating(photo.rating)],
        ['Votes', count(photo.votes)],
        base && ['Base', `${count(base.votes)} × ${base.rating}`],
        ['User', theirs(photo.user)],
        key && ['Key', theirs(key)],
        ['Added', new Date(photo.addedAt).toLocaleString()],
        url && ['URL', linkTo(url)],
      ].filter(Boolean),
    ),
    starBars(photo.stars),
    Object.keys(meta).length > 0 && h('pre', {}, JSON.stringify(meta, null, 2)),
  ];
}

/** A URL is the user's text: only a web address becomes a link, and nothing is ever loaded from it. */
function linkTo(url) {
  const isWeb = /^https?:\/\//i.test(url) && URL.canParse(url);
  return isWeb
    ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, theirs(url))
    : theirs(url);
}

function starBars(stars) {
  const max = Math.max(1, ...stars);
  const bar = (votes, index) => [
    h('small', {}, `${index + 1} ★`),
    h('progress', { value: votes, max, 'aria-label': `${index + 1} stars` }),
    h('small', { class: 'number' }, count(votes)),
  ];
  return h('div', { class: 'stars' }, stars.map(bar).reverse());
}
