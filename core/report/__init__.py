"""Results as files and HTML: the offline report, the exports, and replies side by side."""
