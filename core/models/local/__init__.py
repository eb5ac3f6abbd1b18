"""Models that run here, through transformers. No other folder imports torch, and `backend` does so only on opening."""
