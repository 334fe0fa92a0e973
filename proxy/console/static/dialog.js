import { h, show } from './dom.js';
import { button } from './parts.js';
import { refresh } from './poll.js';

/**
 * Opens a dialog with a main button. `offer(label, action)` says what that button does, and `run(action)` does
 * anything else in the same way: the dialog is busy meanwhile, and shows the error if it fails.
 */
export function openDialog(title, ...content) {
  let action;
  const alert = h('p', { class: 'notice bad', role: 'alert' });
  const main = h('button', { type: 'submit', class: 'primary', hidden: true });
  const fields = h('fieldset', {}, ...content);
  const close = () => dialog.close();

  function offer(label, next) {
    action = next;
    main.hidden = !next;
    show(main, label);
  }

  async function run(work) {
    show(alert);
    fields.disabled = main.disabled = true;
    dialog.ariaBusy = 'true';
    try {
      await work();
    } catch (error) {
      show(alert, error.message);
    }
    fields.disabled = main.disabled = false;
    dialog.ariaBusy = 'false';
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (!action) return;
    await run(action);
    refresh();
  }

  const footer = h('footer', {}, button('Close', close), main);
  const form = h('form', { onsubmit }, h('h2', {}, title), fields, alert, footer);
  const dialog = h('dialog', { 'aria-label': title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  return { offer, run, close, form };
}

/** Asks before doing `action`. */
export function confirmThen(title, explanation, action) {
  const dialog = openDialog(`${title}?`, h('p', {}, explanation));
  dialog.offer(title, () => action().then(dialog.close));
}
