"""The workspace: one SQLite file, and the queries on it. Every query function takes the `Workspace` first."""
