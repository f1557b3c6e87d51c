import { expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';

const { support } = useOrgApi();

const MASTER = '012000000000000AAA';
const picklist = (object, recordType, field = '') =>
  support.send('GET', `/ui-api/object-info/${object}/picklist-values/${recordType}/${field}`);

test('values follow the record type and the controlling field', async () => {
  const [warranty] = await support.rows("SELECT Id FROM RecordType WHERE DeveloperName = 'Warranty_Claim'");
  const { body } = await picklist('Case', warranty.Id, 'Component__c');
  expect(body.controllerValues).toEqual({ 'Espresso Machines': 0, Grinders: 1 });
  expect(Object.fromEntries(body.values.map(({ value, validFor }) => [value, validFor]))).toEqual({
    Boiler: [0],
    Display: [0, 1],
    Motor: [1],
    Pump: [0],
  });
});

test('the master record type offers every value, and describe has the same dependency as a bitmap', async () => {
  const { picklistFieldValues } = (await picklist('Case', MASTER)).body;
  expect(picklistFieldValues.Status.defaultValue.value).toBe('New');
  expect(picklistFieldValues.Component__c.values[0]).toMatchObject({ value: 'Boiler', validFor: [0, 2] });
  const { fields } = (await support.send('GET', '/sobjects/Case/describe')).body;
  expect(fields.find(({ name }) => name === 'Component__c').picklistValues[0].validFor).toBe('oAAA');
});

test('refuses activities, hidden objects and unknown record types', async () => {
  const replies = [
    await picklist('Task', MASTER),
    await picklist('Opportunity', MASTER),
    await picklist('Case', '012000000000001AAA'),
  ];
  expect(replies.map(({ status }) => status)).toEqual([400, 403, 404]);
});
