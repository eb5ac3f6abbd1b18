"""Models behind one batch interface.

`local`, `encoders`, `weights` and `device` import torch, and are reached only through `loader`, which the dashboard
never imports. The other modules are safe anywhere.
"""
