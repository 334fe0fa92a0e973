import murmurhash from 'murmurhash';

export const slotCount = 65_536;

const hexOfByte = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** The slot of a user or a tag: the low 16 bits of the 32-bit MurmurHash3 of its UTF-8 text. */
export function slotOf(text: string): number {
  return murmurhash.v3(Buffer.from(text), 0) % slotCount;
}

/** A slot as users see it: four hex digits. */
export function formatSlot(slot: number): string {
  return `${hexOfByte[slot >> 8]}${hexOfByte[slot & 255]}`;
}

/** Maps 32-bit integers one to one, so that each bit of the input sways every bit of the output. */
export function scramble(input: number): number {
  const once = Math.imul(input ^ (input >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
