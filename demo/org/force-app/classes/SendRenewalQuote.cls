/**
 * Creates the quote for a renewal and emails it to the account's first contact who takes email.
 *
 * A refusal is a result with success = false, so that the agent can explain it. A request whose callId has already
 * sent a quote gets that quote back, and nothing is sent again.
 */
public with sharing class SendRenewalQuote {
  private static final Integer VALID_DAYS = 30;

  /** The action's inputs, which become the tool's arguments. */
  public class Request {
    @InvocableVariable(label='Opportunity' description='The id of an open renewal.' required=true)
    public Id opportunityId;

    @InvocableVariable(label='Note' description='A line for the customer, added to the email.')
    public String note;

    @InvocableVariable(label='Call ID' description='Identifies this call. The same one never sends twice.')
    public String callId;
  }

  /** The return contract that Reins reads. */
  public class Result {
    @InvocableVariable(label='Success' description='Whether the customer has the quote.')
    public Boolean success;

    @InvocableVariable(label='Message' description='What happened, in one sentence.')
    public String message;

    @InvocableVariable(label='Data' description='JSON with quoteId and sentTo.')
    public String data;
  }

  /** One request on its way through the steps. It is done once it has a result. */
  private class Job {
    Request request;
    Opportunity renewal;
    Contact recipient;
    Quote offer;
    Result result;
  }

  /**
   * Takes all the requests through each step together, so that queries do not grow with their number.
   * @param requests One for each renewal.
   * @return One result for each request, in the same order.
   */
  @InvocableMethod(label='Send Renewal Quote' description='Creates the quote for a renewal and emails it to the customer.')
  public static List<Result> send(List<Request> requests) {
    List<Job> jobs = new List<Job>();
    for (Request request : requests) {
      Job job = new Job();
      job.request = request;
      jobs.add(job);
    }
    answerRepeats(jobs);
    findRenewals(unfinished(jobs));
    findRecipients(unfinished(jobs));
    createQuotes(unfinished(jobs));
    sendEmails(unfinished(jobs));

    List<Result> results = new List<Result>();
    for (Job job : jobs) {
      results.add(job.result);
    }
    return results;
  }

  private static List<Job> unfinished(List<Job> jobs) {
    List<Job> open = new List<Job>();
    for (Job job : jobs) {
      if (job.result == null) {
        open.add(job);
      }
    }
    return open;
  }

  private static void answerRepeats(List<Job> jobs) {
    Set<String> callIds = new Set<String>();
    for (Job job : jobs) {
      if (String.isNotBlank(job.request.callId)) {
        callIds.add(job.request.callId);
      }
    }
    Map<String, Quote> sent = new Map<String, Quote>();
    for (Quote offer : [SELECT Call_Id__c, Email FROM Quote WHERE Call_Id__c IN :callIds WITH USER_MODE]) {
      sent.put(offer.Call_Id__c, offer);
    }
    for (Job job : jobs) {
      Quote earlier = sent.get(job.request.callId);
      if (earlier != null) {
        job.result = succeeded('This call already sent the quote to ' + earlier.Email + '.', earlier);
      }
    }
  }

  private static void findRenewals(List<Job> jobs) {
    Set<Id> ids = new Set<Id>();
    for (Job job : jobs) {
      ids.add(job.request.opportunityId);
    }
    Map<Id, Opportunity> found = new Map<Id, Opportunity>(
      [
        SELECT Name, AccountId, Net_Amount__c, IsClosed, RecordType.DeveloperName
        FROM Opportunity
        WHERE Id IN :ids
        WITH USER_MODE
      ]
    );
    for (Job job : jobs) {
      job.renewal = found.get(job.request.opportunityId);
      if (job.renewal == null) {
        job.result = refused('No opportunity that you can see has this id.');
      } else if (job.renewal.IsClosed || job.renewal.RecordType?.DeveloperName != 'Renewal') {
        job.result = refused(job.renewal.Name + ' is not an open renewal.');
      }
    }
  }

  private static void findRecipients(List<Job> jobs) {
    Set<Id> accountIds = new Set<Id>();
    for (Job job : jobs) {
      accountIds.add(job.renewal.AccountId);
    }
    accountIds.remove(null);
    Map<Id, Contact> byAccount = new Map<Id, Contact>();
    for (Contact person : [
      SELECT AccountId, Name, Email
      FROM Contact
      WHERE AccountId IN :accountIds AND Email != NULL AND HasOptedOutOfEmail = FALSE
      WITH USER_MODE
      ORDER BY CreatedDate, Id
    ]) {
      if (!byAccount.containsKey(person.AccountId)) {
        byAccount.put(person.AccountId, person);
      }
    }
    for (Job job : jobs) {
      job.recipient = byAccount.get(job.renewal.AccountId);
      if (job.recipient == null) {
        job.result = refused('The account has no contact who takes email.');
      }
    }
  }

  // Call_Id__c is unique, so of two calls that race with one callId, only one gets a quote.
  private static void createQuotes(List<Job> jobs) {
    List<Quote> offers = new List<Quote>();
    for (Job job : jobs) {
      job.offer = new Quote(
        Name = job.renewal.Name,
        OpportunityId = job.renewal.Id,
        ContactId = job.recipient.Id,
        Email = job.recipient.Email,
        Status = 'Presented',
        ExpirationDate = Date.today().addDays(VALID_DAYS),
        Call_Id__c = job.request.callId
      );
      offers.add(job.offer);
    }
    List<Database.SaveResult> saves = Database.insert(offers, false, AccessLevel.USER_MODE);
    for (Integer i = 0; i < jobs.size(); i++) {
      if (!saves[i].isSuccess()) {
        jobs[i].result = refused('The quote was not saved: ' + saves[i].getErrors()[0].getMessage());
      }
    }
  }

  // Throws if any email is refused. That takes back every quote and email, so no quote stays unsent.
  private static void sendEmails(List<Job> jobs) {
    List<Messaging.SingleEmailMessage> emails = new List<Messaging.SingleEmailMessage>();
    for (Job job : jobs) {
      Messaging.SingleEmailMessage email = new Messaging.SingleEmailMessage();
      email.setTargetObjectId(job.recipient.Id);
      email.setWhatId(job.renewal.Id);
      email.setSubject('Your quote for ' + job.renewal.Name);
      email.setPlainTextBody(bodyOf(job));
      emails.add(email);
      job.result = succeeded('Sent the quote to ' + job.recipient.Email + '.', job.offer);
    }
    if (!emails.isEmpty()) {
      Messaging.sendEmail(emails, true);
    }
  }

  private static String bodyOf(Job job) {
    List<String> paragraphs = new List<String>{
      'Dear ' + job.recipient.Name + ',',
      'Your renewal comes to USD ' + job.renewal.Net_Amount__c.setScale(2) + '. ' +
      'This offer stands for ' + VALID_DAYS + ' days.'
    };
    if (String.isNotBlank(job.request.note)) {
      paragraphs.add(job.request.note);
    }
    return String.join(paragraphs, '\n\n');
  }

  private static Result succeeded(String message, Quote offer) {
    Result result = new Result();
    result.success = true;
    result.message = message;
    result.data = JSON.serialize(new Map<String, Object>{ 'quoteId' => offer.Id, 'sentTo' => offer.Email });
    return result;
  }

  private static Result refused(String message) {
    Result result = new Result();
    result.success = false;
    result.message = message;
    return result;
  }
}
