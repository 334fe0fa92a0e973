import { h, show } from './dom.js';
import { notice } from './parts.js';

const wakers = new Set();

/** Repeats `work` with a pause between the rounds, and not at all while the page is hidden. */
export async function poll(pauseMs, work) {
  for (;;) {
    if (!document.hidden) await work();
    await new Promise((resolve) => {
      const timer = document.hidden ? undefined : setTimeout(wake, pauseMs);
      function wake() {
        clearTimeout(timer);
        wakers.delete(wake);
        resolve();
      }
      wakers.add(wake);
    });
  }
}

/** Cuts every pause short, after an action that has changed something. */
export function refresh() {
  for (const wake of wakers) wake();
}

document.addEventListener('visibilitychange', refresh);

/** Keeps `parent` showing what `render` resolves to. After a failure, the last content stays, dimmed. */
export function livePanel(parent, pauseMs, render) {
  const warning = h('div', {});
  const content = h('div', {});
  parent.append(warning, content);
  void poll(pauseMs, async () => {
    try {
      show(content, await render());
      show(warning);
    } catch (error) {
      show(warning, notice('warn', error.message));
    }
    content.classList.toggle('stale', warning.hasChildNodes());
  });
}
