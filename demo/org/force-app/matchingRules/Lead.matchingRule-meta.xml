<?xml version="1.0" encoding="UTF-8"?>
<MatchingRules xmlns="http://soap.sforce.com/2006/04/metadata">
  <matchingRules>
    <fullName>Same_Email</fullName>
    <label>Same Email</label>
    <ruleStatus>Active</ruleStatus>
    <matchingRuleItems><fieldName>Email</fieldName><matchingMethod>Exact</matchingMethod><blankValueBehavior>NullNotAllowed</blankValueBehavior></matchingRuleItems>
  </matchingRules>
</MatchingRules>
