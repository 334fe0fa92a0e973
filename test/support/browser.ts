import { type BrowserContextOptions, chromium } from 'playwright-core';
import { findChromium } from '../../cli/local/programs.ts';
import { defer } from './cleanup.ts';

/** Starts Chromium, with none of its own traffic. It is closed after the test. */
export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic'],
  });
  defer(() => browser.close());
  return browser;
}

/** Opens a page, and notes every script error, policy violation and origin that it calls. */
export async function openPage(
  url: string,
  {
    browser,
    ...options
  }: BrowserContextOptions & { browser?: Awaited<ReturnType<typeof startBrowser>> } = {},
) {
  const page = await (browser ?? (await startBrowser())).newPage(options);
  defer(() => page.close());
  page.setDefaultTimeout(60_000);
  const complaints: string[] = [];
  const origins = new Set<string>();
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    // The browser also logs every reply that is not a success.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
      complaints.push(message.text());
  });
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto(url);
  return { page, complaints, origins };
}
