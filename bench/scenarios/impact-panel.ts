import { chromium, type Locator, type Page } from 'playwright-core';
import { findChromium } from '../../test/support/chromium.ts';
import { median } from '../frame/measure.ts';
import { atMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { inRepository, Program } from '../stage/program.ts';

const KEYS = 'abcdefghij';
/** A quick typist's. */
const PAUSE_MS = 120;

/** In the page: the time from the next key's press until the frame after the panel's JSON has changed. */
const LAG = `window.lag = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
  const json = () => document.querySelector('#impact pre')?.textContent;
  const before = json();
  const observer = new MutationObserver(() => {
    if (!json() || json() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - timeStamp));
  });
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
}, { once: true, capture: true })); undefined`;

export const impactPanel: Scenario = {
  name: 'impact-panel',
  async run(bench) {
    const { url } = await Program.node(bench, [inRepository('dist/cli.js'), 'demo', '--port', '0', '--json']).ready();
    const browser = await chromium.launch({ executablePath: findChromium() });
    bench.defer(() => browser.close());
    const page = await browser.newPage({ baseURL: url, viewport: { width: 1360, height: 860 }, locale: 'en-US' });
    await page.request.post('/auth/demo?role=admin', { headers: { origin: url } });
    await page.goto('/tools/new');
    await page.getByRole('button', { name: 'SOQL Template' }).click();
    const fields = {
      query: page.getByRole('textbox', { name: 'Query', exact: true }),
      description: page.getByLabel('Description', { exact: true }),
    };
    await fields.query.fill('SELECT Id, Subject FROM Case WHERE Status = :status');
    await page.locator('#impact pre').waitFor();
    const rows = [];
    for (const [name, field] of Object.entries(fields)) {
      const reins = [];
      for (let round = 0; round < bench.rounds; round++) reins.push(await medianLag(page, field));
      const work = `From a key in the ${name} to the impact panel's new JSON, in Chromium, median`;
      rows.push({ work, unit: 'ms', reins, target: atMost(100) });
    }
    return rows;
  },
};

async function medianLag(page: Page, field: Locator): Promise<number> {
  await field.press('Control+End');
  const lags: number[] = [];
  for (const key of KEYS) {
    await page.evaluate(LAG);
    await page.keyboard.press(key);
    lags.push(await page.evaluate<number>('window.lag'));
    await page.waitForTimeout(PAUSE_MS);
  }
  return median(lags);
}
