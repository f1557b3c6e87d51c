<?xml version="1.0" encoding="UTF-8"?>
<CustomObject xmlns="http://soap.sforce.com/2006/04/metadata">
  <label>Machine</label>
  <pluralLabel>Machines</pluralLabel>
  <description>A machine installed at a customer.</description>
  <deploymentStatus>Deployed</deploymentStatus>
  <sharingModel>ControlledByParent</sharingModel>
  <enableActivities>true</enableActivities>
  <enableFeeds>true</enableFeeds>
  <enableReports>true</enableReports>
  <enableSearch>true</enableSearch>
  <nameField><label>Machine Number</label><type>AutoNumber</type><displayFormat>M-{0000}</displayFormat></nameField>
</CustomObject>
