// Chromium, which can reach only the tests' addresses, and what every test checks of a page.
import assert from 'node:assert/strict';
import { chromium } from 'playwright-core';

export const launch = () => chromium.launch({
  executablePath: process.env.BROWSER_CHROMIUM,
  args: ['--no-proxy-server', `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${process.env.BROWSER_NETWORK}.*`],
});

/** A page, and in `page.faults` each request that is no GET to its node, error in a script, breach of the policy and dialog. */
export async function newPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: 'en-GB', ...options });
  page.setDefaultTimeout(45_000);
  page.faults = [];
  page.on('request', (request) => {
    if (request.method() !== 'GET' || !request.url().startsWith(url)) page.faults.push(`${request.method()} ${request.url()}`);
  });
  page.on('pageerror', (error) => page.faults.push(error.stack));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource')) page.faults.push(message.text());
  });
  page.on('dialog', (dialog) => page.faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  return page;
}

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** Returns once the page has shown an answer that was asked for after the call. */
export async function refreshed(page) {
  for (let round = 0; round < 2; round++) await page.waitForRequest('**/v1/node');
}

/** The names of the levels that cannot be met. */
export const unmet = (page) => page.locator('.levels tbody tr', { hasText: '✕No' }).locator('th').allTextContents();

const LOOKS = { light: [1280, 'light'], dark: [1280, 'dark'], narrow: [360, 'light'] };

/** Saves the page in light, in dark and in a narrow window, in none of which it may scroll sideways. */
export async function photograph(page, name) {
  const use = ([width, colorScheme]) =>
    Promise.all([page.setViewportSize({ width, height: 800 }), page.emulateMedia({ colorScheme })]);
  for (const [look, settings] of Object.entries(LOOKS)) {
    await use(settings);
    await page.screenshot({ path: `screenshots/${name}-${look}.png`, fullPage: true, caret: 'initial' });
    const excess = await page.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth);
    assert.equal(excess, 0, `${name}-${look} is wider than its window`);
  }
  await use(LOOKS.light);
}
