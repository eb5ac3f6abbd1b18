"""The word-level rules of the three checks: adherence, meaning and realism."""
