import type { Api } from './api.ts';
import { openPage } from './browser.ts';

/** Opens a proxy's console, and signs in with the key of `api`. */
export async function openConsole(api: Api, options?: Parameters<typeof openPage>[1]) {
  const opened = await openPage(`${api.url}/console`, options);
  const { page } = opened;
  const signIn = async (key: string) => {
    await page.getByLabel('Admin key').fill(key);
    await page.getByRole('button', { name: 'Sign in' }).click();
  };
  if (api.key) await signIn(api.key);
  const dialog = page.getByRole('dialog');
  return {
    ...opened,
    signIn,
    dialog,
    card: (name: string) => page.getByRole('region', { name, exact: true }),
    /** Presses a button of the page. */
    press: (name: string) => page.getByRole('button', { name, exact: true }).click(),
    /** Presses a button of the open dialog. */
    choose: (name: string) => dialog.getByRole('button', { name, exact: true }).click(),
    async find(text: string) {
      await page.getByLabel('Find a photo').fill(text);
      await page.keyboard.press('Enter');
    },
  };
}
