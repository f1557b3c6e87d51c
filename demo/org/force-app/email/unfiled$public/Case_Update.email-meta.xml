<?xml version="1.0" encoding="UTF-8"?>
<EmailTemplate xmlns="http://soap.sforce.com/2006/04/metadata">
  <name>Case Update</name>
  <description>Tells a contact where their case stands.</description>
  <available>true</available>
  <encodingKey>UTF-8</encodingKey>
  <style>none</style>
  <type>text</type>
  <uiType>Aloha</uiType>
  <subject>Case {!Case.CaseNumber}: {!Case.Subject}</subject>
</EmailTemplate>
