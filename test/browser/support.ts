import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { findChromium } from '../support/chromium.ts';
import { startMockModel } from '../support/mock-model.ts';
import { DATA } from '../support/org-api.ts';

const WIDE = { width: 1360, height: 860 };
export const PHONE = { width: 390, height: 800 };

async function startDemo(env) {
  const child = spawn(process.execPath, ['dist/cli.js', 'demo', '--port', '0', '--json'], {
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const started = JSON.parse(line);
  if (!started.url) throw new Error(`The demo did not start: ${line}`);
  return { ...started, stop: () => child.kill() && ended };
}

/**
 * The built demo and a Chromium, for one file's tests, with a scripted `demo.model` unless `model` is false.
 * `demo.open('rep', '/chat')` gives a signed-in page. A test fails if one of its pages logs an error, or asks for
 * anything outside the server; `expectErrors` is a pattern for those that it provokes, such as `/status of 409/`.
 */
export function useDemo({ model = true, env = {} } = {}) {
  const demo = {
    open,
    orgApi: (method, path, body) => askOrg(method, `${DATA}/${path}`, body),
    query: async (soql) => (await demo.orgApi('GET', `query?q=${encodeURIComponent(soql)}`)).records,
    fault: (fault) => askOrg('POST', '/practice/faults', fault),
  };
  const [contexts, faults] = [[], []];
  let browser;

  beforeAll(async () => {
    demo.model = model ? await startMockModel() : undefined;
    const starting = startDemo({ ...demo.model?.env(), ...env }).then((started) => Object.assign(demo, started));
    [browser] = await Promise.all([chromium.launch({ executablePath: findChromium() }), starting]);
  });
  afterEach(async () => {
    const found = faults.splice(0);
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    faults.length = 0;
    expect(found).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), demo.stop?.(), demo.model?.close()]));

  /** Straight to the practice org, as its admin. */
  async function askOrg(method, path, body) {
    const headers = { authorization: `Bearer ${demo.org.users.admin.token}`, 'content-type': 'application/json' };
    const reply = await fetch(demo.org.url + path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    expect(reply.ok, text).toBe(true);
    return text && JSON.parse(text);
  }

  /** With no `role`, nobody is signed in. `page.api('post', '/api/stop', body)` calls the API as that user. */
  async function open(role, path = '/', { expectErrors, ...options } = {}) {
    const settings = { baseURL: demo.url, viewport: WIDE, locale: 'en-US', reducedMotion: 'reduce', ...options };
    const context = await browser.newContext(settings);
    contexts.push(context);
    context.setDefaultTimeout(20_000);
    const headers = { origin: demo.url };
    if (role) await context.request.post(`/auth/demo?role=${role}`, { headers });
    const page = await context.newPage();
    const note = (text) => expectErrors?.test(text) || faults.push(text);
    page.on('console', (message) => message.type() === 'error' && note(`${message.text()} ${message.location().url}`));
    page.on('pageerror', (error) => note(error.stack));
    page.on('request', (sent) => new URL(sent.url()).origin === demo.url || note(`Asked for ${sent.url()}`));
    page.api = async (method, url, data) => (await context.request.fetch(url, { method, headers, data })).json();
    await page.goto(path);
    await page.locator('main').waitFor();
    return page;
  }
  return demo;
}

/**
 * Fails on a serious accessibility finding, or a page wider than its window. With SCREENSHOTS set to a folder, it also
 * saves `name` there, wide and narrow, light and dark.
 */
export async function checkPage(page, name) {
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  await expectSound(page);
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  const size = page.viewportSize();
  for (const [width, viewport] of Object.entries({ narrow: PHONE, wide: WIDE })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
      await page.screenshot({ path: join(folder, `${name}-${width}-${colorScheme}.png`), animations: 'disabled' });
      if (width === 'narrow' && colorScheme === 'dark') await expectSound(page);
    }
  }
  await page.setViewportSize(size);
}

async function expectSound(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
  expect(serious).toEqual([]);
  expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
}
