"""From a spec to stored rows: `planning`, then `stages`, which `workers` carry out."""
