"""The search for the worst case: its edits, how it chooses among them, and how well it did."""
