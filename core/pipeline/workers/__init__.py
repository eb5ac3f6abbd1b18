"""Carrying out runs: in this process, or through the queue in a detached one."""
