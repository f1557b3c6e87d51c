import type { StandInOrg } from '../../../practice-org/actions/stand-in.ts';

export default function escalateCase(input: { caseId?: string }, org: StandInOrg): object {
  const [found] = org.query<{ Id: string; CaseNumber: string }>(
    'SELECT Id, CaseNumber FROM Case WHERE Id = :caseId',
    input,
  );
  if (found) org.update(found.Id, { Status: 'Escalated', Priority: 'High', IsEscalated: true });
  return { caseNumber: found?.CaseNumber };
}
