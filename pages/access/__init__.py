"""Who may open the dashboard, and what they may do there."""
