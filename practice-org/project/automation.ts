import type { Automation } from '../schema/automation.ts';
import { loadActions } from './actions.ts';
import type { Project } from './project.ts';
import { loadReports } from './reports.ts';
import { loadApprovalProcesses, loadAssignmentRules, loadDuplicateRules } from './rules.ts';

export async function loadAutomation(project: Project): Promise<Automation> {
  await loadEmailTemplates(project);
  return {
    actions: await loadActions(project),
    reports: await loadReports(project),
    approvalProcesses: await loadApprovalProcesses(project),
    assignmentRules: await loadAssignmentRules(project),
    duplicateRules: await loadDuplicateRules(project),
  };
}

/** A template is only a record: its settings are in one file and its body in another. */
function loadEmailTemplates(project: Project): Promise<void> {
  return project.source.each('email', ({ file, name, xml }) => {
    const type = xml.text('type') ?? 'text';
    if (type === 'visualforce') throw new Error('Visualforce templates are not modelled');
    const body = project.source.read(file.replace(/-meta\.xml$/, ''), (text) => text);
    project.seed('EmailTemplate', {
      Name: xml.text('name') ?? name,
      DeveloperName: name,
      Description: xml.text('description') ?? null,
      IsActive: xml.flag('available'),
      TemplateType: type,
      Subject: xml.text('subject') ?? null,
      Body: type === 'text' ? body : (xml.text('textOnly') ?? null),
      HtmlValue: type === 'text' ? null : body,
    });
  });
}
