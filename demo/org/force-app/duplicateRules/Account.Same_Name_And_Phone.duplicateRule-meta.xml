<?xml version="1.0" encoding="UTF-8"?>
<DuplicateRule xmlns="http://soap.sforce.com/2006/04/metadata">
  <masterLabel>Same Name and Phone</masterLabel>
  <isActive>true</isActive>
  <actionOnInsert>Allow</actionOnInsert>
  <actionOnUpdate>Allow</actionOnUpdate>
  <operationsOnInsert>Alert</operationsOnInsert>
  <operationsOnUpdate>Alert</operationsOnUpdate>
  <alertText>An account with this name and phone already exists.</alertText>
  <securityOption>EnforceSharingRules</securityOption>
  <sortOrder>1</sortOrder>
  <duplicateRuleMatchRules><matchRuleSObjectType>Account</matchRuleSObjectType><matchingRule>Same_Name_And_Phone</matchingRule></duplicateRuleMatchRules>
</DuplicateRule>
