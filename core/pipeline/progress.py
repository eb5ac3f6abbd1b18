"""A run's progress in words."""

from ..records import Progress

STAGES = {"prepare": "Models", "variants": "Variants", "responses": "Replies", "scores": "Scores"}


def duration(seconds: float) -> str:
    if seconds < 180:  # Below this, whole minutes would be out by up to a third.
        return f"{max(round(seconds), 1)} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


def stage(progress: Progress) -> str:
    name = "responses" if progress.stage == "search" else progress.stage
    return f"Stage {list(STAGES).index(name) + 1} of {len(STAGES)}. {progress.activity}"


def counts(progress: Progress, moving: bool = True) -> str:
    """Such as "120 of 320 calls, 9.5 a second, about 21 s left". The time is for this stage alone."""
    if not progress.total:
        return ""
    scale, unit = (1e6, "MB") if progress.unit == "bytes" else (1, progress.unit)
    about = "about " if progress.estimated else ""
    parts = [f"{progress.done / scale:,.0f} of {about}{progress.total / scale:,.0f} {unit}"]
    if moving and progress.rate and progress.seconds_left:
        parts += [f"{progress.rate / scale:,.1f} a second", f"about {duration(progress.seconds_left)} left"]
    return ", ".join(parts)


def device(progress: Progress) -> str:
    """Such as "On NVIDIA L4: 17.2 GB of memory in use, 2,310 tokens a second"."""
    rate = f", {progress.tokens_per_second:,.0f} tokens a second" if progress.tokens_per_second else ""
    return f"On {progress.device}: {progress.memory / 1e9:.1f} GB of memory in use{rate}" if progress.device else ""
