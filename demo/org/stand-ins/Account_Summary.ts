import type { StandInOrg } from '../../../practice-org/actions/stand-in.ts';

export default function accountSummary(input: { accountId?: string }, org: StandInOrg): object {
  const [account] = org.query(
    'SELECT Name, Service_Tier__c, Machines_In_Service__c FROM Account WHERE Id = :accountId',
    input,
  );
  const cases = org.query('SELECT Id FROM Case WHERE AccountId = :accountId AND IsClosed = false', input);
  return {
    accountName: account?.Name,
    serviceTier: account?.Service_Tier__c,
    machinesInService: account?.Machines_In_Service__c,
    openCases: cases.length,
  };
}
