<?xml version="1.0" encoding="UTF-8"?>
<MatchingRules xmlns="http://soap.sforce.com/2006/04/metadata">
  <matchingRules>
    <fullName>Same_Name_And_Phone</fullName>
    <label>Same Name and Phone</label>
    <ruleStatus>Active</ruleStatus>
    <matchingRuleItems><fieldName>Name</fieldName><matchingMethod>Exact</matchingMethod><blankValueBehavior>NullNotAllowed</blankValueBehavior></matchingRuleItems>
    <matchingRuleItems><fieldName>Phone</fieldName><matchingMethod>Exact</matchingMethod><blankValueBehavior>NullNotAllowed</blankValueBehavior></matchingRuleItems>
  </matchingRules>
</MatchingRules>
