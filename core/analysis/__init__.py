"""Pure functions from tables to estimates: no store, no model, no clock."""
