"""Models behind one batch interface.

The modules that import torch are reached only through `loader`, which the dashboard never imports.
"""
