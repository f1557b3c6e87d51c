<?xml version="1.0" encoding="UTF-8"?>
<ApprovalProcess xmlns="http://soap.sforce.com/2006/04/metadata">
  <label>Large Discount</label>
  <description>A discount of 15% or more needs the Head of Operations.</description>
  <active>true</active>
  <processOrder>1</processOrder>
  <allowRecall>true</allowRecall>
  <allowedSubmitters><type>owner</type></allowedSubmitters>
  <recordEditability>AdminOnly</recordEditability>
  <entryCriteria>
    <criteriaItems><field>Opportunity.Discount_Percent__c</field><operation>greaterOrEqual</operation><value>15</value></criteriaItems>
  </entryCriteria>
  <approvalStep>
    <name>Operations</name>
    <label>Operations</label>
    <assignedApprover>
      <approver><type>user</type><name>admin@practice.example</name></approver>
    </assignedApprover>
  </approvalStep>
</ApprovalProcess>
