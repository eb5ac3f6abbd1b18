"""One file for each page, with its own parts beside it as `PAGE_PART.py`. A page loads from `core` and draws; it
computes no figure of its own."""
