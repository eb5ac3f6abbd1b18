"""Do the answers change? ("Risk Benchmarking for LLMs")"""
