import time


def timed(work, *arguments):
    """The result, and the seconds that it took."""
    began = time.perf_counter()
    return work(*arguments), time.perf_counter() - began
