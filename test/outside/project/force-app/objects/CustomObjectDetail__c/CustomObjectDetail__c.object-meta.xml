<?xml version="1.0" encoding="UTF-8"?>
<CustomObject xmlns="http://soap.sforce.com/2006/04/metadata">
  <label>Custom Object Detail</label>
  <pluralLabel>Custom Object Details</pluralLabel>
  <sharingModel>ControlledByParent</sharingModel>
  <nameField><label>Name</label><type>Text</type></nameField>
</CustomObject>
