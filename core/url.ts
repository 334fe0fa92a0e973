import { Problem } from './problem.ts';

/**
 * Refuses a URL whose password has a bare `/`, `?` or `#`. Such a URL may well parse, with the user as its host
 * and the password as its port and path, and errors would then quote them.
 */
export function checkPassword(url: string, name: string): void {
  if (/^\w+:\/\/[^/?#]*[/?#][^=]*@/.test(url)) {
    throw new Problem('invalid', `${name} has an @ after its host. Percent-encode the password in its URL.`);
  }
}
