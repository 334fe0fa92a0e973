// Small pieces that several panels use.

import { h } from './dom.js';

/** `tone` is good, warn, bad or idle. */
export const badge = (tone, text) => h('span', { class: `badge ${tone}` }, text);

export const empty = (text) => h('p', { class: 'empty' }, text);

export const notice = (tone, ...content) => h('p', { class: `notice ${tone}` }, ...content);

export const button = (text, onclick, attributes = {}) =>
  h('button', { type: 'button', onclick, ...attributes }, text);

/** A user's text, kept from reordering what stands around it. */
export const theirs = (text) => h('bdi', {}, text);

/** Without a total, it only shows that work goes on. */
export const progressBar = (label, { done, total } = {}) =>
  h('progress', { 'aria-label': label, ...(total > 0 && { value: done, max: total }) });

/** Each column is `[heading, cellOf, class]`. */
export function table(rows, columns, attributes = {}) {
  const heading = ([text, , kind]) => h('th', { scope: 'col', class: kind }, text);
  const cells = (row) =>
    columns.map(([text, cellOf, kind]) => h('td', { class: kind, 'data-label': text }, cellOf(row)));
  return h(
    'table',
    attributes,
    h('thead', {}, h('tr', {}, columns.map(heading))),
    h(
      'tbody',
      {},
      rows.map((row) => h('tr', {}, cells(row))),
    ),
  );
}

/** Each fact is `[term, value]`. */
export const facts = (list) =>
  h(
    'dl',
    {},
    list.map(([term, value]) => h('div', {}, h('dt', {}, term), h('dd', {}, value))),
  );
