"""From files as people save them to questions: `formats` finds the cells, `table` the header, `columns` the roles."""
