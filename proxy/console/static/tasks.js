import { call, get } from './api.js';
import { confirmThen } from './dialog.js';
import { byId, h } from './dom.js';
import { ago, count, plural } from './format.js';
import { badge, empty, notice, progressBar } from './parts.js';
import { livePanel } from './poll.js';

const pauseMs = 2000;
const shownUnfinished = 10;
const shownFinished = 4;
const tones = { pending: 'idle', running: 'busy', done: 'good', failed: 'bad', cancelled: 'idle' };

/** The tasks that this page has started or seen at work, by id. They stay for a while to show how they ended. */
const watched = new Map();

export function watchTask(task) {
  watched.set(task.id, task);
}

export function watchTasks() {
  const offer = (kind, title, explanation) => {
    byId(kind).onclick = () =>
      confirmThen(title, explanation, () => call('POST', `admin/${kind}`, {}).then(watchTask));
  };
  offer(
    'verify',
    'Verify',
    'It compares every counter, list and tag board with a recount, and changes nothing. Votes may be slower meanwhile.',
  );
  offer('rebuild', 'Rebuild', 'It repairs whatever differs from a recount, while traffic goes on.');

  livePanel(byId('tasks'), pauseMs, async () => {
    const tasks = await readTasks();
    return tasks.length > 0 ? h('ul', {}, tasks.map(taskView)) : empty('Nothing is running.');
  });
}

async function readTasks() {
  const pages = await Promise.all(
    ['running', 'pending'].map((status) => get('queues/rankshard/tasks', { status, limit: shownUnfinished })),
  );
  const listed = new Map(pages.flatMap(({ items }) => items).map((task) => [task.id, task]));
  const missing = [...watched.values()].filter(({ id, finishedAt }) => !finishedAt && !listed.has(id));
  for (const task of [...listed.values(), ...(await Promise.all(missing.map(readAgain)))])
    if (task) watchTask(task);

  const isMoving = [...listed.values()].some(({ content }) => content?.kind === 'move');
  const newestFirst = [...watched.values()].sort((a, b) => b.id - a.id);
  const ended = newestFirst
    .filter((task) => task.finishedAt && (task.status === 'failed' || !isChore(task)))
    .slice(0, shownFinished);
  for (const task of newestFirst) if (task.finishedAt && !ended.includes(task)) watched.delete(task.id);
  // A clean-up waits beside each move, in case it is cut short.
  const atWork = newestFirst.filter(
    ({ finishedAt, content }) => !finishedAt && !(isMoving && content?.kind === 'move-cleanup'),
  );
  return [...atWork, ...ended];
}

const isChore = ({ content }) => ['trim', 'move-cleanup'].includes(content?.kind);

function readAgain({ id }) {
  return get(`tasks/${id}`).catch((error) => {
    if (error.status !== 404) throw error;
    watched.delete(id);
  });
}

function taskView(task) {
  const { id, content, status, progress, error, createdAt, finishedAt } = task;
  return h(
    'li',
    { class: 'task' },
    h(
      'div',
      { class: 'row' },
      h('strong', {}, String(content?.kind)),
      h('small', {}, `task ${id} · ${ago(finishedAt ?? createdAt)}`),
      badge(tones[status], status),
    ),
    status === 'running' && progressBar(`Task ${id}`, progress ?? {}),
    status === 'running' && progress && h('small', {}, progressText(progress)),
    status === 'done' && outcome(task),
    error && notice(status === 'failed' ? 'bad' : 'warn', error),
  );
}

function progressText({ step, done, total, unit }) {
  return `${step ? `${step}: ` : ''}${count(done)}${total ? ` of ${count(total)}` : ''} ${unit}`;
}

function outcome({ content, result }) {
  if (content.kind === 'move') return h('small', {}, `Moved ${plural(result?.slots, 'slot')}.`);
  if (!result?.differences) return null;
  if (result.total === 0) return h('small', {}, 'Everything equals a recount.');
  const found = plural(result.total, 'difference');
  return h(
    'details',
    { class: `notice ${content.kind === 'verify' ? 'bad' : 'warn'}` },
    h('summary', {}, content.kind === 'verify' ? `Found ${found}. Rebuild to repair.` : `Repaired ${found}.`),
    h(
      'ul',
      {},
      result.differences.map(({ part, detail }) => h('li', {}, `${part}: ${detail}`)),
    ),
  );
}
