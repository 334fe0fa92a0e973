import { beforeAll, expect, test } from 'vitest';
import { startBrowser } from '../../support/browser.ts';
import { startCluster, type TestCluster } from '../../support/cluster.ts';
import { openConsole } from '../../support/console.ts';

let browser: Awaited<ReturnType<typeof startBrowser>>;
let site: TestCluster;

beforeAll(async () => {
  [browser, site] = await Promise.all([startBrowser(), startCluster({ tcpRelays: true })]);
});

test('it asks for an admin key, and forgets the key on signing out', async () => {
  const { page, card, signIn, press } = await openConsole(site.api.withKey(), { browser });
  await signIn('nonsense');
  await page.getByText('The key is unknown').waitFor();
  await signIn(site.keys.app);
  await page.getByText('needs an admin key').waitFor();
  expect(await page.locator('main').isVisible()).toBe(false);

  await signIn(site.keys.admin);
  await card('Top').getByText('No photo has a vote yet.').waitFor();
  await page.reload();
  await page.getByText('Healthy', { exact: true }).waitFor();
  expect(page.url()).toBe(`${site.api.url}/console`);

  await press('Sign out');
  await page.getByLabel('Admin key').waitFor();
  expect(await page.evaluate('sessionStorage.length + localStorage.length + document.cookie.length')).toBe(0);
});

test("users' text stays text, fits a narrow screen, and loads nothing", async () => {
  const markup = (what: string) => `<img src=x onerror=alert(1)><b>${what}</b>"'&amp;${'w'.repeat(30)}`;
  const { api } = site;
  const texts = { user: markup('user'), key: markup('key'), title: markup('title') };
  const url = 'javascript:alert(1)//https://example.com';
  await api.addPhoto({
    ...texts,
    url,
    tags: [markup('tag')],
    meta: { note: '</pre><b>meta</b>' },
    base: { rating: 5 },
  });
  const linked = await api.addPhoto({ url: 'https://example.com/a.jpg?"><b>' });
  await api.ok('PUT', `/v1/feed/readers/${encodeURIComponent(markup('reader'))}`);
  await api.ok('POST', `/v1/queues/${encodeURIComponent(markup('queue'))}/tasks`, { content: 1 });
  const { page, card, dialog, find, choose, complaints, origins } = await openConsole(api, {
    browser,
    viewport: { width: 360, height: 700 },
  });

  for (const [name, what] of [
    ['Top', 'title'],
    ['Latest', 'user'],
    ['Feed readers', 'reader'],
    ['Queues', 'queue'],
  ] as const)
    await card(name).getByText(markup(what)).waitFor();
  await find(texts.user);
  for (const text of [...Object.values(texts), markup('tag'), url, '<b>meta</b>'])
    await dialog.getByText(text).waitFor();
  expect(await page.locator('b, img[onerror], dialog a').count()).toBe(0);
  for (const part of [page.locator('html'), dialog])
    expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);

  await choose('Close');
  await find(linked.id);
  expect(await dialog.getByRole('link').getAttribute('href')).toBe(linked.url);
  expect(complaints).toEqual([]);
  expect([...origins]).toEqual([api.url]);
  await expect(page.evaluate("document.body.innerHTML = '<b>'")).rejects.toThrow('TrustedHTML');
});

test('a photo is found, hidden and shown again', async () => {
  const { api } = site;
  const { id } = await api.addPhoto({ key: 'twin', title: 'Spam', base: { rating: 4.9 } });
  await api.addPhoto({ key: 'twin', title: 'Honest' });
  const { page, card, dialog, find, choose } = await openConsole(api, { browser });
  await card('Top').getByText('Spam').waitFor();
  await find('nobody');
  await dialog.getByText('No photo has that id, key or user.').waitFor();
  await choose('Close');

  await find('twin');
  await dialog.getByText('Spam').click();
  await choose('Hide');
  await page.getByText('It is hidden').waitFor();
  await card('Top').getByText('Spam').waitFor({ state: 'detached' });
  expect(await api.ok('GET', `/v1/photos/${id}`)).toMatchObject({ hidden: true });

  await choose('Show again');
  await card('Top').getByText('Spam').waitFor();
});

test('it shows votes as they come, and asks for nothing while it is hidden', async () => {
  const photo = await site.api.addPhoto();
  const { page, card } = await openConsole(site.api, { browser });
  let voters = 0;
  await expect
    .poll(async () => {
      await site.api.vote(photo, `voter-${voters++}`, 3);
      return card('Vote rate').innerText();
    })
    .toMatch(/Votes a second\s+[1-9]/);

  // Headless Chromium hides no page, so the test sets the flag, under a loop with no pause.
  const rounds = await page.evaluate(`(async () => {
    const { poll } = await import('./console/poll.js');
    const setHidden = async (value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
      for (let turn = 0; turn < 10; turn++) await new Promise((resolve) => setTimeout(resolve));
    };
    let rounds = 0;
    await setHidden(true);
    poll(0, () => rounds++);
    await setHidden(true);
    const whileHidden = rounds;
    await setHidden(false);
    return [whileHidden, Math.sign(rounds)];
  })()`);
  expect(rounds).toEqual([0, 1]);
});

test('it says when a shard is down or the proxy is silent, and recovers by itself', async () => {
  const { page, card } = await openConsole(site.api, { browser });
  const health = page.getByRole('status');
  await health.getByText('Healthy', { exact: true }).waitFor();

  site.tcpRelays['shard-2']!.cut();
  await card('Shards')
    .getByRole('row', { name: /shard-2.*down/ })
    .waitFor();
  expect(await page.locator('.slot-map .down').count()).toBe(128);
  expect(await page.locator('#problems').innerText()).toContain('shard-2');
  expect(await card('Totals').innerText()).toMatch(/^Photos\s+–/);

  site.tcpRelays['shard-2']!.restore();
  await page.context().setOffline(true);
  await page.getByText(/does not answer\. What you see is from/).waitFor();
  await page.context().setOffline(false);
  await health.getByText('Healthy', { exact: true }).waitFor();
});
