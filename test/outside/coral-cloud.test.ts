import { expect, test } from 'vitest';
import { useOrgApi } from '../support/org-api.ts';
import { outsidePath } from './data.ts';

const { org, admin, rep } = useOrgApi({ project: outsidePath('apps/coral-cloud') });

test('no field, permission set or data file is skipped', () => {
  expect(org().skipped.filter(({ path }) => /\/fields\/|\.permissionset-|^data\//.test(path))).toEqual([]);
});

test('its roll-ups and formulas work on its own data', async () => {
  const [experience] = await rep.rows(
    'SELECT Rating__c, (SELECT Rating__c FROM Guest_Reviews__r) FROM Experience__c WHERE Total_Guest_Reviews__c > 1',
  );
  const ratings = experience.Guest_Reviews__r.records.map((review) => Number(review.Rating__c));
  expect(experience.Rating__c).toBeCloseTo(ratings.reduce((a, b) => a + b) / ratings.length, 0);
});

test('its Flows, templates and absent Apex classes are described, and say that they have no stand-in', async () => {
  const inputs = async (action) =>
    (await admin.send('GET', `/actions/custom/${action}`)).body.inputs.map(({ name, type }) => `${name} ${type}`);
  expect(await inputs('flow/Get_Sessions')).toEqual(['experienceId STRING', 'startDate DATE']);
  expect(await inputs('generatePromptResponse/Generate_Guest_Reviews_Summary')).toEqual([
    'Input:Experience__c SOBJECT',
  ]);
  expect(await inputs('apex/CheckWeather')).toEqual(['dateToCheck DATE']);
  const { status, body } = await rep.send('POST', '/actions/custom/apex/CheckWeather', {
    inputs: [{ dateToCheck: '2027-01-31' }],
  });
  expect([status, body[0].errors[0].message]).toEqual([400, expect.stringContaining('stand-ins/CheckWeather.ts')]);
});
