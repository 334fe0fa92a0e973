import type { Client } from './client.ts';
import { type Photo, someScore, tags } from './photos.ts';

/** One read of any kind, fresh or not, on the global board or a tag's. */
export async function readSomething(client: Client, photos: readonly Photo[]): Promise<void> {
  const { random } = client;
  const { id } = random.pick(photos);
  const fresh = `fresh=${random.chance(60)}`;
  const board = random.chance(40) ? `${fresh}&tag=${random.pick(tags)}` : fresh;
  const limit = random.pick([3, 10, 30, 1000]);
  const ids = random
    .shuffled(photos)
    .slice(0, 10)
    .map((photo) => photo.id);
  const request = random.pick<Parameters<Client['call']>>([
    ['GET', `/v1/photos/${id}?${fresh}`],
    ['GET', `/v1/photos?ids=${ids}&${fresh}`],
    ['GET', `/v1/photos/${id}/rank?${board}`],
    ['POST', `/v1/ranks?${board}`, { ids }],
    ['GET', `/v1/rank?rating=${someScore(random)}&${board}`],
    ['GET', `/v1/histogram?buckets=4&${board}`],
    ['GET', `/v1/top?limit=1000&${board}`],
    ['GET', `/v1/top?limit=${limit}&${board}`],
    ['GET', `/v1/top?limit=${limit}&offset=${random.between(1, 30)}&${board}`],
    ['GET', `/v1/latest?limit=${limit}&${board}`],
    ['GET', `/v1/photos/${id}/around?limit=5&${board}`],
    ['GET', `/v1/photos/${id}/votes?limit=1000`],
  ]);
  await client.call(...request);
}
