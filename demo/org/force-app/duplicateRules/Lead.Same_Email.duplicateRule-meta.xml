<?xml version="1.0" encoding="UTF-8"?>
<DuplicateRule xmlns="http://soap.sforce.com/2006/04/metadata">
  <masterLabel>Same Email</masterLabel>
  <isActive>true</isActive>
  <actionOnInsert>Block</actionOnInsert>
  <actionOnUpdate>Block</actionOnUpdate>
  <alertText>A lead with this email already exists.</alertText>
  <securityOption>EnforceSharingRules</securityOption>
  <sortOrder>1</sortOrder>
  <duplicateRuleMatchRules><matchRuleSObjectType>Lead</matchRuleSObjectType><matchingRule>Same_Email</matchingRule></duplicateRuleMatchRules>
</DuplicateRule>
