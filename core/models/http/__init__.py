"""Models at an endpoint."""
