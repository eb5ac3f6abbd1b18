"""Whether two replies give the same answer to a question, and why. docs/methods.md describes the steps."""
