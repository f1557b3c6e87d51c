@IsTest
private class SendRenewalQuoteTest {
  @TestSetup
  static void createRenewal() {
    System.runAs(TestUsers.holding('Sales_Rep')) {
      Account customer = new Account(Name = 'Café Teste');
      insert customer;
      insert new Contact(LastName = 'O\'Test', Email = 'buyer@cafe.example', AccountId = customer.Id);
      insert new Opportunity(
        Name = 'Care Plan renewal',
        AccountId = customer.Id,
        RecordTypeId = Schema.SObjectType.Opportunity.getRecordTypeInfosByDeveloperName().get('Renewal').getRecordTypeId(),
        StageName = 'Qualification',
        CloseDate = Date.today().addDays(20),
        Amount = 1560
      );
    }
  }

  @IsTest
  static void sendsOneQuote() {
    System.runAs(TestUsers.holding('Sales_Rep')) {
      SendRenewalQuote.Result result = send('call-1');

      Assert.isTrue(result.success, result.message);
      Map<String, Object> data = (Map<String, Object>) JSON.deserializeUntyped(result.data);
      Assert.areEqual('buyer@cafe.example', data.get('sentTo'), 'The contact gets the quote');
      Assert.areEqual(1, Limits.getEmailInvocations(), 'One email is sent');
    }
  }

  @IsTest
  static void sendsOnceForOneCallId() {
    System.runAs(TestUsers.holding('Sales_Rep')) {
      SendRenewalQuote.Result first = send('call-1');
      SendRenewalQuote.Result second = send('call-1');

      Assert.areEqual(first.data, second.data, 'The repeat gets the first quote back');
      Assert.areEqual(1, Limits.getEmailInvocations(), 'The repeat sends nothing');
    }
  }

  @IsTest
  static void refusesAClosedRenewal() {
    System.runAs(TestUsers.holding('Sales_Rep')) {
      update new Opportunity(Id = renewalId(), StageName = 'Closed Lost');

      Assert.isFalse(send(null).success, 'A closed renewal gets no quote');
      Assert.areEqual(0, [SELECT COUNT() FROM Quote], 'No quote is saved');
    }
  }

  @IsTest
  static void respectsAnOptOut() {
    System.runAs(TestUsers.holding('Sales_Rep')) {
      update new Contact(Id = [SELECT Id FROM Contact].Id, HasOptedOutOfEmail = true);

      Assert.isFalse(send(null).success, 'Nobody is left to write to');
      Assert.areEqual(0, Limits.getEmailInvocations(), 'No email is sent');
    }
  }

  private static Id renewalId() {
    return [SELECT Id FROM Opportunity].Id;
  }

  private static SendRenewalQuote.Result send(String callId) {
    SendRenewalQuote.Request request = new SendRenewalQuote.Request();
    request.opportunityId = renewalId();
    request.note = 'Thank you for another year.';
    request.callId = callId;
    return SendRenewalQuote.send(new List<SendRenewalQuote.Request>{ request })[0];
  }
}
