import { call } from './api.js';
import { confirmThen, openDialog } from './dialog.js';
import { h, show } from './dom.js';
import { count, duration, plural, rangeName } from './format.js';
import { button, notice, progressBar, table } from './parts.js';
import { shardName } from './slot-map.js';
import { watchTask } from './tasks.js';

export function addShard() {
  const field = (label, attributes) =>
    h('label', {}, label, h('input', { autocomplete: 'off', spellcheck: 'false', ...attributes }));
  const fields = h(
    'div',
    { class: 'fields' },
    field('Database URL', {
      name: 'url',
      class: 'secret',
      required: true,
      placeholder: 'postgres://user:password@host/database',
    }),
    field('Name', { name: 'name', placeholder: 'The next free one' }),
    field('Weight', { name: 'weight', type: 'number', min: 0, step: 'any', placeholder: '1' }),
    field('URL for other shards', { name: 'peerUrl', class: 'secret', placeholder: 'The same' }),
  );
  const body = () =>
    Object.fromEntries(
      [...fields.querySelectorAll('input')]
        .filter(({ value }) => value.trim() !== '')
        .map(({ name, type, value }) => [name, type === 'number' ? Number(value) : value.trim()]),
    );
  planThenStart('Add a shard', 'admin/shards', { fields, body });
}

export function drainShard(name) {
  planThenStart(`Drain ${name}`, `admin/shards/${encodeURIComponent(name)}/drain`);
}

export function rebalance() {
  planThenStart('Rebalance', 'admin/rebalance', { onlyMoves: true });
}

/** Nothing starts until its plan has been shown, and a change to `fields` withdraws the plan. */
function planThenStart(title, path, { fields, body = () => ({}), onlyMoves = false } = {}) {
  const planArea = h('div', {});
  const dialog = openDialog(title, fields, planArea);

  function withdrawPlan() {
    show(planArea);
    dialog.offer('Show the plan', showPlan);
  }

  async function showPlan() {
    const planned = body();
    const { plan } = await call('POST', path, { ...planned, dryRun: true });
    show(planArea, planView(plan));
    if (onlyMoves && plan.slots === 0) return dialog.offer();
    dialog.offer('Start', async () => {
      const { task } = await call('POST', path, planned);
      if (task) watchTask(task);
      dialog.close();
    });
  }

  dialog.form.oninput = withdrawPlan;
  withdrawPlan();
  if (!fields) void dialog.run(showPlan);
}

function planView({ slots, shards }) {
  const change = (shard) => shard.slotsAfter - shard.slots;
  return [
    h(
      'p',
      {},
      slots === 0
        ? 'No slot needs to move.'
        : `${plural(slots, 'slot')} will move, a range at a time, while traffic goes on.`,
    ),
    table(shards, [
      ['Shard', ({ name }) => shardName(name), 'lead'],
      ['Slots now', (shard) => count(shard.slots), 'number'],
      ['After', (shard) => count(shard.slotsAfter), 'number'],
      ['Change', (shard) => change(shard).toLocaleString('en', { signDisplay: 'exceptZero' }), 'number'],
    ]),
  ];
}

function abortMove() {
  confirmThen(
    'Abort the move',
    'Slots that have moved stay where they are. Rebalance later to move the rest.',
    () => call('POST', 'admin/rebalance/abort'),
  );
}

/** The move that is running or waiting. */
export function movePanel({ status, progress, error }) {
  const { done, total, rows, secondsLeft, step, range } = progress ?? {};
  const doing = range
    ? [
        `${status === 'running' ? step : 'for'} ${rangeName(range)} from `,
        shardName(range.source),
        ' to ',
        shardName(range.target),
      ]
    : (step ?? 'starting');
  const figures =
    progress &&
    [
      `${count(done)} of ${plural(total, 'slot')}`,
      plural(rows, 'row'),
      status === 'running' && secondsLeft > 0 && `about ${duration(secondsLeft * 1000)} left`,
    ]
      .filter(Boolean)
      .join(' · ');
  return h(
    'div',
    { class: 'move' },
    h(
      'p',
      {},
      h('strong', {}, status === 'running' ? 'Moving slots' : 'A move is waiting'),
      ' ',
      h('span', {}, doing),
    ),
    button('Abort', abortMove),
    progressBar('Move', progress ?? {}),
    h('small', {}, figures),
    error && notice('warn', error),
  );
}
