/** Approval processes, assignment rules and duplicate rules. They name users and queues, so those are loaded first. */
import { compileCriteria } from '../formulas/criteria.ts';
import type { ApprovalProcess, AssignmentRule, DuplicateRule, RecordTest } from '../schema/automation.ts';
import type { SObject } from '../schema/model.ts';
import { compileCondition, criterionOf } from './logic.ts';
import type { Project } from './project.ts';
import type { Component } from './source.ts';
import type { Xml } from './xml.ts';

/** Either a formula or rows of criteria; with neither, every record passes. */
async function recordTest(project: Project, object: SObject, xml: Xml, rows = 'criteriaItems'): Promise<RecordTest> {
  const source = xml.text('formula');
  if (source) {
    const formula = await compileCondition(project, object, source);
    return (scope) => formula.evaluate(scope) === true;
  }
  const criteria = xml.all(rows).map((row) => criterionOf(project, object, row));
  const holds = compileCriteria(criteria, xml.text('booleanFilter'));
  return (scope) => holds((path) => scope.read(path));
}

/** A queue or group by its developer name. Any username that is not one of the four users stands for `admin`. */
function assignee(project: Project, type: string | undefined, name: string): string {
  const isUser = type?.toLowerCase() === 'user';
  const id = isUser ? (project.references.get(name) ?? project.references.get('admin')) : project.references.get(name);
  if (!id) throw new Error(`the project has no queue or group named ${name}`);
  return id;
}

/** These files are named `Object.Name`. */
function splitName(project: Project, { name }: Component): [SObject, string] {
  const [object = '', developerName = ''] = name.split('.');
  return [project.object(object), developerName];
}

export async function loadApprovalProcesses(project: Project): Promise<ApprovalProcess[]> {
  const ordered: [number, ApprovalProcess][] = [];
  await project.source.each('approvalProcess', async (component) => {
    const { xml, file } = component;
    if (!xml.flag('active')) throw new Error('the process is inactive');
    const [object, developerName] = splitName(project, component);
    const approvers = xml.child('approvalStep').child('assignedApprover').all('approver');
    const process = {
      developerName,
      object: object.name,
      accepts: await recordTest(project, object, xml.child('entryCriteria')),
      maySubmit: submitterTest(project, object, xml.all('allowedSubmitters')),
      approverIds: approvers.flatMap((approver) => approverOf(project, approver)),
      approverMayEdit: xml.text('recordEditability') === 'AdminOrCurrentApprover',
    };
    const row = { Name: xml.text('label') ?? developerName, DeveloperName: developerName, TableEnumOrId: object.name };
    const details = { Type: 'Approval', State: 'Active', Description: xml.text('description') ?? null };
    ordered.push([
      xml.number('processOrder', 0),
      { ...process, id: project.seed('ProcessDefinition', { ...row, ...details }).Id },
    ]);
    if (xml.all('approvalStep').length > 1 || xml.has('initialSubmissionActions') || xml.has('finalApprovalActions')) {
      project.source.skip(file, 'only its first step is modelled, and none of its actions');
    }
  });
  return ordered.sort(([a], [b]) => a - b).map(([, process]) => process);
}

/** The four users have no managers, so `admin` approves wherever a record or the hierarchy would decide. */
function approverOf(project: Project, approver: Xml): string[] {
  const type = approver.need('type');
  if (type === 'adhoc') return [];
  return [
    type === 'queue' || type === 'user'
      ? assignee(project, type, approver.need('name'))
      : assignee(project, 'user', 'admin'),
  ];
}

function submitterTest(project: Project, object: SObject, allowed: Xml[]): ApprovalProcess['maySubmit'] {
  const types = allowed.map((entry) => entry.need('type'));
  const ids = allowed.flatMap((entry) => project.references.get(entry.text('submitter') ?? '') ?? []);
  const fields = [
    ...(types.includes('owner') && object.fields.has('ownerid') ? ['OwnerId'] : []),
    ...(types.includes('creator') ? ['CreatedById'] : []),
  ];
  return (user, scope) =>
    types.includes('allInternalUsers') ||
    [...ids, ...fields.map((field) => String(scope.read(field)))].some((id) => id === user.id || user.groupIds.has(id));
}

export async function loadAssignmentRules(project: Project): Promise<AssignmentRule[]> {
  const rules: AssignmentRule[] = [];
  await project.source.each('assignmentRules', async ({ name, xml }) => {
    const object = project.object(name);
    for (const rule of xml.all('assignmentRule')) {
      const entries: AssignmentRule['entries'] = [];
      for (const entry of rule.all('ruleEntry')) {
        const ownerId = assignee(project, entry.text('assignedToType'), entry.need('assignedTo'));
        entries.push({ ownerId, matches: await recordTest(project, object, entry) });
      }
      const active = rule.flag('active');
      const { Id } = project.seed('AssignmentRule', {
        Name: rule.need('fullName'),
        SobjectType: object.name,
        Active: active,
      });
      rules.push({ id: Id, object: object.name, active, entries });
    }
  });
  return rules;
}

export async function loadDuplicateRules(project: Project): Promise<DuplicateRule[]> {
  const matchingFiles = project.source.take('matchingRule');
  const rules: DuplicateRule[] = [];
  await project.source.each('duplicateRule', async (component) => {
    const { xml } = component;
    if (!xml.flag('isActive')) throw new Error('the rule is inactive');
    const [object, name] = splitName(project, component);
    const defined = matchingFiles
      .filter((each) => each.name === object.name)
      .flatMap((each) => each.xml.all('matchingRules'));
    const applies = await recordTest(project, object, xml.child('duplicateRuleFilter'), 'duplicateRuleFilterItems');
    for (const link of xml.all('duplicateRuleMatchRules')) {
      const matchingRule = link.need('matchingRule');
      const matching = defined.find((each) => each.text('fullName') === matchingRule);
      if (!matching) throw new Error(`${matchingRule} is not among the project's matching rules for ${object.name}`);
      if (/\bOR\b/i.test(matching.text('booleanFilter') ?? ''))
        throw new Error(`${matchingRule} uses OR, which is not modelled`);
      rules.push({
        name,
        object: object.name,
        onCreate: reaction(xml, 'Insert'),
        onUpdate: reaction(xml, 'Update'),
        message: xml.text('alertText') ?? 'Use one of these records?',
        applies,
        matchingRule,
        fields: matching.all('matchingRuleItems').map((item) => ({
          field: project.field(object, item.need('fieldName')),
          matchesBlank: item.text('blankValueBehavior') === 'MatchBlanks',
        })),
        enforcesSharing: xml.text('securityOption') !== 'BypassSharingRules',
      });
    }
  });
  return rules;
}

function reaction(xml: Xml, operation: 'Insert' | 'Update'): DuplicateRule['onCreate'] {
  if (xml.text(`actionOn${operation}`) === 'Block') return 'block';
  return xml.texts(`operationsOn${operation}`).includes('Alert') ? 'alert' : 'allow';
}
