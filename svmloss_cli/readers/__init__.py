"""From files and typed text to batches; docs/architecture.md describes the steps."""
