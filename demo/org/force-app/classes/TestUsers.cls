/** The executors run in user mode, so their tests run as someone with the permission set that real users get. */
@IsTest
public with sharing class TestUsers {
  /**
   * Creates the user on first use.
   * @param permissionSet The API name of a permission set.
   * @return A standard user who holds it.
   */
  public static User holding(String permissionSet) {
    String username = permissionSet.toLowerCase() + '@' + UserInfo.getOrganizationId().toLowerCase() + '.example';
    List<User> known = [SELECT Id FROM User WHERE Username = :username];
    if (!known.isEmpty()) {
      return known[0];
    }
    User person = new User(
      Username = username,
      Email = username,
      LastName = 'Test',
      Alias = 'test',
      ProfileId = [SELECT Id FROM Profile WHERE Name = 'Standard User' LIMIT 1].Id,
      TimeZoneSidKey = 'GMT',
      LocaleSidKey = 'en_US',
      LanguageLocaleKey = 'en_US',
      EmailEncodingKey = 'UTF-8'
    );
    insert person;
    Id permissionSetId = [SELECT Id FROM PermissionSet WHERE Name = :permissionSet LIMIT 1].Id;
    insert new PermissionSetAssignment(AssigneeId = person.Id, PermissionSetId = permissionSetId);
    return person;
  }
}
