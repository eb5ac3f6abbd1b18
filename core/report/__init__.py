"""A stored run as results. The pages, the command line and the exports all read them from here."""
