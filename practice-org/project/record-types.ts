import type { RecordType } from '../schema/model.ts';
import { addRecordTypeField } from '../schema/objects.ts';
import type { Project } from './project.ts';
import type { Xml } from './xml.ts';

/** The picklist that a business process narrows. */
const PROCESS_FIELDS: Record<string, string> = { Opportunity: 'stagename', Case: 'status', Lead: 'status' };

export async function loadRecordTypes(project: Project): Promise<void> {
  const processes = project.source.take('businessProcess');
  await project.source.each('recordType', ({ name, object: objectName, xml }) => {
    const object = project.object(objectName);
    const picklists = new Map(
      xml.all('picklistValues').map((each) => [each.need('picklist').toLowerCase(), offer(each)]),
    );
    const process = processes.find((each) => each.object === objectName && each.name === xml.text('businessProcess'));
    const processField = PROCESS_FIELDS[object.name];
    if (process && processField) picklists.set(processField, offer(process.xml));

    const [label, active] = [xml.need('label'), xml.flag('active')];
    const row = {
      Name: label,
      DeveloperName: name,
      SobjectType: object.name,
      IsActive: active,
      Description: xml.text('description') ?? null,
    };
    const { Id } = project.seed('RecordType', row, `${object.name}.${name}`);
    object.recordTypes.push({ id: Id, developerName: name, label, active, picklists });
    addRecordTypeField(object);
  });
}

/** Record types and business processes hold their values percent-encoded. */
function offer(xml: Xml): NonNullable<ReturnType<RecordType['picklists']['get']>> {
  const entries = xml.all('values');
  const values = entries.map((entry) => decodeURIComponent(entry.need('fullName')));
  return { values, defaultValue: values[entries.findIndex((entry) => entry.flag('default'))] };
}
