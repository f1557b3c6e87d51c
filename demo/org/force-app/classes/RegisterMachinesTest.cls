@IsTest
private class RegisterMachinesTest {
  private static final String DELIVERY =
    '{"tables":[{"headers":["Serial Number"],"rows":[{"cells":["esp-1"]},{"cells":["ESP-2"]}]}]}';

  @IsTest
  static void registersEachSerialOnce() {
    System.runAs(TestUsers.holding('Support_Agent')) {
      Assert.areEqual('Registered 2 of 2 machines.', register(DELIVERY).message, 'Both are new');
      Assert.areEqual('Registered 0 of 2 machines.', register(DELIVERY).message, 'Both are known');
      Assert.areEqual(2, [SELECT COUNT() FROM Machine__c], 'The repeat adds nothing');
    }
  }

  @IsTest
  static void refusesAFileWithoutRows() {
    System.runAs(TestUsers.holding('Support_Agent')) {
      Assert.isFalse(register('{"text":"A letter","tables":[]}').success, 'Text has no serial numbers');
    }
  }

  private static RegisterMachines.Result register(String fileData) {
    Account customer = new Account(Name = 'Café Teste');
    insert customer;
    RegisterMachines.Request request = new RegisterMachines.Request();
    request.accountId = customer.Id;
    request.fileData = fileData;
    return RegisterMachines.register(new List<RegisterMachines.Request>{ request })[0];
  }
}
