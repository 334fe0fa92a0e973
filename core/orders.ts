import murmurhash from 'murmurhash';
import { photoOf } from './entry.ts';
import { scramble } from './hash.ts';
import { type PhotoId, serialOfPhoto, slotOfPhoto } from './photo-id.ts';
import type { Rating } from './rating.ts';
import { type Scale, shareOf } from './scale.ts';

/** What an order may know of a photo, by its row in a proxy's table. */
export interface Figures {
  id(row: number): PhotoId;
  addedMs(row: number): number;
  votes(row: number): number;
  points(row: number): number;
  rating(row: number): Rating | null;
  /** The mean score, with no prior. It is 0 for a photo with no votes. */
  average(row: number): Rating;
}

/** The settings and parameters on which an order may depend. */
export interface OrderRules {
  readonly scale: Scale;
  readonly halfLifeHours: number;
  readonly seed: string;
}

interface OrderDefinition {
  /** Whether a photo's place in it is a rank. Other lists have the unrated photos too, and show ranks by rating. */
  readonly isRanking: boolean;
  /** Higher values come first, and equal ones share a rank. */
  readonly value: (photos: Figures, rules: OrderRules) => (row: number) => number;
  /** For a costly value: a cheap one that is never lower, by which a scan passes over most photos. */
  readonly ceiling?: OrderDefinition['value'];
}

const msPerHour = 3_600_000;
/** For 95% confidence. */
const z = 1.96;

/** The orders that `sort` may name. */
const sortOrders = {
  rating: {
    isRanking: true,
    value(photos, { scale }) {
      // Only a user's own list has unrated photos. Its cursors hold this value.
      const unrated = Math.min(0, scale.lowest - 1);
      return (row) => photos.rating(row) ?? unrated;
    },
  },
  votes: { isRanking: true, value: (photos) => (row) => photos.votes(row) },
  points: { isRanking: true, value: (photos) => (row) => photos.points(row) },
  hot: {
    isRanking: true,
    value(photos, { scale: { lowest, highest }, halfLifeHours }) {
      const approving = { lowest: Math.max(lowest, 0), highest };
      return (row) => {
        const approval = photos.votes(row) * shareOf(approving, photos.average(row));
        const weight = approval < 0 ? -Math.log2(1 - approval) : Math.log2(1 + approval);
        return weight + photos.addedMs(row) / msPerHour / halfLifeHours;
      };
    },
    ceiling(photos, { halfLifeHours }) {
      const perMs = 1 / msPerHour / halfLifeHours;
      return (row) => 32.001 - Math.clz32(photos.votes(row)) + photos.addedMs(row) * perMs;
    },
  },
  /** The lower end of Wilson's score interval. */
  confidence: {
    isRanking: true,
    value:
      (photos, { scale }) =>
      (row) => {
        const trials = photos.votes(row);
        const share = shareOf(scale, photos.average(row));
        // With a share of 0, rounding errors would tell equal photos apart.
        if (trials === 0 || share === 0) return 0;
        const spread = z * Math.sqrt(share * (1 - share) * trials + (z * z) / 4);
        return (share * trials + (z * z) / 2 - spread) / (trials + z * z);
      },
    ceiling: (photos) => (row) => 1.000001 - (z * z) / (photos.votes(row) + z * z),
  },
  random: {
    isRanking: false,
    value(photos, { seed }) {
      const start = murmurhash.v3(Buffer.from(seed));
      return (row) => {
        const id = photoOf(photos.id(row));
        return scramble(scramble(start ^ slotOfPhoto(id)) ^ serialOfPhoto(id));
      };
    },
  },
} satisfies Record<string, OrderDefinition>;

export type Sort = keyof typeof sortOrders;
export const sorts = Object.keys(sortOrders) as Sort[];

/** Every order. `/v1/latest` and `/v1/next` have their own. */
export type Order = Sort | 'latest' | 'fewestVotes';

export const orders: Record<Order, OrderDefinition> = {
  ...sortOrders,
  /** One tie, which runs newest first. */
  latest: { isRanking: false, value: () => () => 0 },
  fewestVotes: { isRanking: false, value: (photos) => (row) => 0 - photos.votes(row) },
};
