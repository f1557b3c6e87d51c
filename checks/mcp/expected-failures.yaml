# What the conformance suite asks for and Reins does not do, by role and revision. An entry is a scenario, or one check of
# it as SCENARIO:CHECK. The run fails when an entry passes or is never run. The suite counts a warning as a failure.
# Its extensions (Tasks, Skills, DPoP and machine grants) belong to no revision; Reins has none of them.

server:
  - reason: Reins serves tools alone, and declares no resources, prompts, completion or logging.
    both:
      - completion-complete
      - resources-list
      - resources-read-text
      - resources-read-binary
      - resources-templates-read
      - prompts-list
      - prompts-get-simple
      - prompts-get-with-args
      - prompts-get-embedded-resource
      - prompts-get-with-image
    2026-07-28:
      - sep-2164-resource-not-found
      - caching:sep-2549-prompts-list-caching-hints
      - caching:sep-2549-resources-list-caching-hints
      - caching:sep-2549-resources-templates-list-caching-hints
    2025-11-25:
      - logging-set-level
      - tools-call-with-logging
      - resources-subscribe
      - resources-unsubscribe

  - reason: A result is one text, the same that the audit keeps. Long work is held and polled, so nothing reports progress.
    both:
      - tools-call-image
      - tools-call-audio
      - tools-call-embedded-resource
      - tools-call-mixed-content
      - tools-call-with-progress

  - reason: No tool asks the client for input, a sample or its roots. What a client answers could never be an approval.
    2026-07-28:
      - server-stateless:sep-2575-server-rejects-undeclared-capability
      - server-stateless:sep-2575-missing-capability-http-400
      - input-required-result-basic-elicitation
      - input-required-result-basic-sampling
      - input-required-result-basic-list-roots
      - input-required-result-request-state
      - input-required-result-multiple-input-requests
      - input-required-result-multi-round
      - input-required-result-missing-input-response
      - input-required-result-non-tool-request
      - input-required-result-result-type
      - input-required-result-tampered-state
      - input-required-result-capability-check
      - input-required-result-validate-input
    2025-11-25:
      - tools-call-sampling
      - tools-call-elicitation
      - elicitation-sep1034-defaults
      - elicitation-sep1330-enums

  - reason: No tool of Reins mirrors an argument in a header, so there is nothing to test.
    2026-07-28:
      - http-custom-header-server-validation

  - reason: These need a session. Reins keeps none, so that any node can answer any request.
    2025-11-25:
      - server-sse-polling
      - server-sse-multiple-streams

client:
  - reason: Reins gives another server no input, and sends each call once.
    2026-07-28:
      - sep-2322-client-request-state:sep-2322-client-request-state-echoed
      - sep-2322-client-request-state:sep-2322-client-jsonrpc-id-different
      - sep-2322-client-request-state:sep-2322-client-no-state-omitted
    2025-11-25:
      - elicitation-sep1034-client-defaults

  - reason: The check sends null where the tool's schema asks for a boolean, and the gate refuses that before it leaves.
    2026-07-28:
      - http-custom-headers:sep-2243-client-omit-null

  - reason: Reins registers itself and publishes no client ID document, since many a Reins is not on the internet.
    both:
      - auth/basic-cimd:cimd-client-id-used
