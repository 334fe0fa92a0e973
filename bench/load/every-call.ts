import type { Rankshard } from '../../client/index.ts';
import type { Method } from '../../client/types.ts';
import { formatPhotoId } from '../../core/photo-id.ts';
import { popularTag } from '../data/boards.ts';
import type { Gallery } from '../data/gallery.ts';
import { pick } from './loads.ts';

type Calls = Record<string, () => Promise<unknown>>;

const hotVoter = 'Сергей';

/**
 * A call of each kind, drawn afresh each time: by the client's short form where it has one. Writes come first, and leave a
 * hot photo and a hot voter.
 */
export function callsOf(client: Rankshard, gallery: Gallery): Calls {
  const send = (method: Method, path: string, body?: unknown) =>
    (client[method] as (path: string, init: object) => Promise<unknown>)(`/v1${path}`, { body });
  const get = (path: string) => send('get', path);
  const photo = () => gallery.photo(Math.floor(Math.random() * gallery.size));
  const id = () => gallery.randomId();
  const ids = (length: number) => Array.from({ length }, id);
  const rareTag = () => photo().tags.toSorted((a, b) => b.length - a.length)[0] ?? popularTag;
  const depth = () => Math.floor(Math.random() * gallery.size);
  const hot = formatPhotoId(gallery.photo(1).id);
  const name = () => `猫${Math.random()}`;
  const bulk = (one: () => object) => send('post', '/votes', { votes: Array.from({ length: 1000 }, one) });
  const since = gallery.startOfNewest(0.03);

  async function workOneTask(): Promise<void> {
    await client.enqueue('jobs', { content: null });
    const done = new AbortController();
    await client.work('jobs', () => done.abort(), done);
  }

  return {
    addPhoto: () => client.addPhoto({ user: name(), key: name(), tags: [popularTag, name()] }),
    'PATCH a photo': () => send('patch', `/photos/${id()}`, { title: name() }),
    'PUT a tag on a photo': () => send('put', `/photos/${id()}/tags/extra`),
    vote: () => client.vote(id(), name(), 4),
    'vote by key': () => client.vote(`key:${photo().key}`, name(), 4),
    unvote: () => client.unvote(id(), 'v'),
    '1,000 votes on one photo': () => bulk(() => ({ photo: hot, voter: name(), score: 4 })),
    '1,000 votes by one voter': () => bulk(() => ({ photo: id(), voter: hotVoter, score: 4 })),
    photo: () => client.photo(id()),
    '100 photos': () => get(`/photos?ids=${ids(100)}&voter=v`),
    'photos by key': () => get(`/photos?key=${photo().key}`),
    "a hot photo's votes": () => get(`/photos/${hot}/votes`),
    "a hot photo's newest votes": () => get(`/photos/${hot}/votes?sort=time`),
    "a hot voter's votes": () => get(`/users/${encodeURIComponent(hotVoter)}/votes`),
    "a user's totals": () => get(`/users/${photo().user}`),
    "a user's photos": () => get(`/users/${photo().user}/photos?sort=rating`),
    rank: () => client.rank(id()),
    'rank, fresh': () => client.rank(id(), { fresh: true }),
    'rank in a rare tag': () => client.rank(id(), { tag: rareTag() }),
    'rank in the largest tag': () => client.rank(id(), { tag: popularTag }),
    '1,000 ranks': () => send('post', '/ranks', { ids: ids(1000) }),
    'the rank of a rating': () => get('/rank?rating=4.2'),
    histogram: () => get('/histogram'),
    top: () => client.top(),
    '100 brief pages': () =>
      Promise.all(Array.from({ length: 100 }, () => client.top({ brief: true, offset: depth() }))),
    'top in a rare tag': () => client.top({ tag: rareTag() }),
    'top at any offset': () => client.top({ offset: depth() }),
    'top of the newest 3%': () => client.top({ since, minVotes: 10 }),
    'top by hot': () => client.top({ sort: 'hot' }),
    around: () => client.around(id(), { limit: 5 }),
    latest: () => get('/latest'),
    'latest at any offset': () => get(`/latest?offset=${depth()}`),
    next: () => get(`/next?voter=${encodeURIComponent(hotVoter)}`),
    photographers: () => get('/users'),
    userRank: () => client.userRank(gallery.randomUser()),
    'tags by size': () => get(`/tags?sort=photos&prefix=${pick(['', 't', 'tag-2', 'tag-77'])}`),
    'a tag': () => get(`/tags/${rareTag()}`),
    'setContest, and its results': async () => {
      const tag = rareTag();
      await client.setContest(tag, { closesAt: '2020-01-01T00:00:00Z' });
      await client.results(tag);
      await client.setContest(tag, { closesAt: null });
    },
    'a reader, and 1,000 records': async () => {
      await send('put', '/feed/readers/all', { from: 'start' });
      await get('/feed/readers/all/records?limit=1000');
    },
    'POST a message': () => send('post', '/feed', { message: name() }),
    'enqueue, and work': workOneTask,
    queues: () => get('/queues'),
    'hidden photos': () => get('/admin/hidden'),
    status: () => get('/admin/status'),
    'DELETE a photo': () => send('delete', `/photos/${id()}`),
    'erasing a user, and waitForTask': async () =>
      client.waitForTask(((await send('delete', `/users/${photo().user}`)) as { id: number }).id),
  };
}
