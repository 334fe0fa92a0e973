import type { ShardMoment } from './marks.ts';
import { formatPhotoId, type PhotoId } from './photo-id.ts';
import { type Rating, toStars } from './rating.ts';
import type { PhotoDocument } from './schemas/photos.ts';
import { formatTime } from './time.ts';

/** A photo as `photo_documents` packs it. */
export type PackedPhoto = [
  id: PhotoId,
  user: string,
  key: string | null,
  title: string | null,
  url: string | null,
  meta: Record<string, unknown>,
  tags: string[],
  hidden: boolean,
  addedMs: number,
  rating: Rating | null,
  previousRating: Rating | null,
  average: Rating | null,
  votes: number,
  stars: number[],
  baseRating: Rating | null,
  baseVotes: number,
];

/** A photo as its shard had it at one moment. Its JSON is written once, as a cached photo is sent many times. */
export class Photo {
  readonly id: PhotoId;
  readonly tags: readonly string[];
  readonly hidden: boolean;
  readonly addedMs: number;
  readonly rating: Rating | null;
  readonly moment: ShardMoment;
  /** The document without its closing brace. */
  readonly #opening: string;

  constructor(packed: PackedPhoto, moment: ShardMoment) {
    const [
      id,
      user,
      key,
      title,
      url,
      meta,
      tags,
      hidden,
      addedMs,
      rating,
      previous,
      average,
      votes,
      stars,
      ...base
    ] = packed;
    this.id = id;
    this.tags = tags;
    this.hidden = hidden;
    this.addedMs = addedMs;
    this.rating = rating;
    this.moment = moment;
    const document: Omit<PhotoDocument, 'rank'> = {
      id: formatPhotoId(id),
      user,
      key,
      title,
      url,
      meta,
      tags,
      hidden,
      addedAt: formatTime(addedMs),
      rating: toStars(rating),
      previousRating: toStars(previous),
      average: toStars(average),
      votes,
      stars,
      base: base[0] === null ? undefined : { rating: toStars(base[0]), votes: base[1] },
    };
    this.#opening = JSON.stringify(document).slice(0, -1);
  }

  /** About how much memory it takes. */
  get bytes(): number {
    return 400 + 2 * this.#opening.length;
  }

  /** The photo's JSON document. `score` is that of the voter who asks, if one does. */
  toDocument(rank: number | null, score?: Rating | null): string {
    return `${this.#opening},"rank":${rank}${score === undefined ? '' : `,"score":${toStars(score)}`}}`;
  }
}
