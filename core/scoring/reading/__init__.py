"""Reading what a reply states: an option, a number or a verdict. Each reader gives None rather than a guess."""
