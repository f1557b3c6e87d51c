import type { StandInOrg } from '../../../practice-org/actions/stand-in.ts';

type Input = { opportunityId: string; note?: string; callId?: string };
type Result = { success: boolean; message: string; data?: string };
type Renewal = {
  Id: string;
  Name: string;
  AccountId: string;
  Net_Amount__c: number;
  IsClosed: boolean;
  RecordType?: { DeveloperName: string };
};
type Addressed = { Id: string; Name: string; Email: string };

const VALID_DAYS = 30;

const refused = (message: string): Result => ({ success: false, message });
const succeeded = (message: string, quoteId: string, sentTo: string): Result => ({
  success: true,
  message,
  data: JSON.stringify({ quoteId, sentTo }),
});

export default function sendRenewalQuote({ opportunityId, note, callId }: Input, org: StandInOrg): Result {
  const [earlier] = callId
    ? org.query<Addressed>('SELECT Id, Email FROM Quote WHERE Call_Id__c = :callId', { callId })
    : [];
  if (earlier) return succeeded(`This call already sent the quote to ${earlier.Email}.`, earlier.Id, earlier.Email);

  const [renewal] = org.query<Renewal>(
    'SELECT Id, Name, AccountId, Net_Amount__c, IsClosed, RecordType.DeveloperName FROM Opportunity WHERE Id = :opportunityId',
    { opportunityId },
  );
  if (!renewal) return refused('No opportunity that you can see has this id.');
  if (renewal.IsClosed || renewal.RecordType?.DeveloperName !== 'Renewal')
    return refused(`${renewal.Name} is not an open renewal.`);

  const [recipient] = org.query<Addressed>(
    `SELECT Id, Name, Email FROM Contact
     WHERE AccountId = :account AND AccountId != null AND Email != null AND HasOptedOutOfEmail = false
     ORDER BY CreatedDate, Id LIMIT 1`,
    { account: renewal.AccountId },
  );
  if (!recipient) return refused('The account has no contact who takes email.');

  const quoteId = org.create('Quote', {
    Name: renewal.Name,
    OpportunityId: renewal.Id,
    ContactId: recipient.Id,
    Email: recipient.Email,
    Status: 'Presented',
    ExpirationDate: new Date(Date.now() + VALID_DAYS * 86_400_000).toISOString().slice(0, 10),
    Call_Id__c: callId ?? null,
  });
  const offer = `Your renewal comes to USD ${renewal.Net_Amount__c.toFixed(2)}. This offer stands for ${VALID_DAYS} days.`;
  org.sendEmail({
    recipientId: recipient.Id,
    relatedRecordId: renewal.Id,
    emailSubject: `Your quote for ${renewal.Name}`,
    emailBody: [`Dear ${recipient.Name},`, offer, note].filter(Boolean).join('\n\n'),
    logEmailOnSend: true,
  });
  return succeeded(`Sent the quote to ${recipient.Email}.`, quoteId, recipient.Email);
}
