<?xml version="1.0" encoding="UTF-8"?>
<GenAiPromptTemplate xmlns="http://soap.sforce.com/2006/04/metadata">
  <developerName>Summarize_Case</developerName>
  <masterLabel>Summarize Case</masterLabel>
  <description>Sums up one case for a technician.</description>
  <type>einstein_gpt__flex</type>
  <visibility>Global</visibility>
  <activeVersionIdentifier>v1</activeVersionIdentifier>
  <templateVersions>
    <versionIdentifier>v1</versionIdentifier>
    <status>Published</status>
    <content>Sum up this case for a technician in two sentences.
Customer: {!$Input:Case.Account.Name}
Subject: {!$Input:Case.Subject}
Status: {!$Input:Case.Status}
Report: {!$Input:Case.Description}</content>
    <inputs><apiName>Case</apiName><definition>SOBJECT://Case</definition><referenceName>Input:Case</referenceName><required>true</required></inputs>
  </templateVersions>
</GenAiPromptTemplate>
