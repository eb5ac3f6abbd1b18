"""Everything that happens before a run is worked on. It loads no model."""
