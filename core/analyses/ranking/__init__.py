"""Which model does a judge prefer, and where does it contradict itself? (the comparison graphs paper)"""
