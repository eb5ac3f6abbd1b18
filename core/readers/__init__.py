"""From files as people save them to records: `formats` finds the cells, `table` the header, `roles` the columns."""
