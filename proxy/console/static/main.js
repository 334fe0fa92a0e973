import { hasKey, signIn, signOut } from './api.js';
import { byId, show } from './dom.js';
import { watchPhotos } from './photos.js';
import { watchQueues, watchReaders } from './queues.js';
import { watchStatus } from './status.js';
import { watchTasks } from './tasks.js';

const form = byId('sign-in');

function start() {
  form.remove();
  for (const part of document.querySelectorAll('main, #find, #sign-out')) part.hidden = false;
  byId('sign-out').onclick = signOut;
  for (const watch of [watchStatus, watchPhotos, watchTasks, watchQueues, watchReaders]) watch();
}

function askForKey() {
  const { key } = form.elements;
  const submit = form.querySelector('button');
  form.hidden = false;
  key.focus();
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    await signIn(key.value.trim()).then(start, (error) =>
      show(form.querySelector('[role=alert]'), error.message),
    );
    submit.disabled = false;
  };
}

if (hasKey()) start();
else askForKey();
