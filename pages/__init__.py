"""One file for each page. A page loads from `core` and draws; it computes no figure of its own."""
