"""What people decide about variants: the log, the actions that add to it, and the state that follows from it."""
