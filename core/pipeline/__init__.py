"""Planning a run, and the stages that carry it out: `plan` → `queue` → `worker` → `execute` → the stages."""
