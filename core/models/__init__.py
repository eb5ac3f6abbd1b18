"""Models behind one batch interface.

`backends` says where a model runs, and the `loader` opens it. torch is imported only on opening a local one.
"""
