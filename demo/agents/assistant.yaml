# yaml-language-server: $schema=../../schema/definitions.json
# Every built-in tool. With no audience, only admins may use this agent.
agent: assistant
prompt: |
  You are a general Salesforce assistant for {{user.name}}. Today is {{today}}.
  Describe an object before you query or change fields that you have not seen.
tools:
  - get_current_user
  - list_objects
  - describe_object
  - get_picklist_values
  - query_records
  - aggregate_records
  - search_records
  - get_record
  - get_related_records
  - run_report
  - create_records
  - update_records
  - upsert_records
  - delete_records
  - log_activity
  - post_to_chatter
  - send_email
  - submit_for_approval
maxToolIterations: 10
