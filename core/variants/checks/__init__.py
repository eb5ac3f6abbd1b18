"""The three checks on a candidate: adherence, meaning and realism (AUGMENT). `run` puts them together."""
