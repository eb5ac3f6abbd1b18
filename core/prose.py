"""The way that numbers are put into words."""


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """ "1 question", "1,200 questions"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def questions_in_groups(questions: int, groups: int) -> str:
    """The groups are named only where some questions share one."""
    return counted(questions, "question") + (f" in {counted(groups, 'related group')}" if groups < questions else "")


def decimal(value: float, places: int = 3) -> str:
    """A figure with a true minus sign, and none on a rounded zero."""
    return f"{value:z.{places}f}".replace("-", "−")


def signed(value: float, places: int) -> str:
    return ("+" if round(value, places) > 0 else "") + decimal(value, places)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def percent(share: float) -> str:
    """A share in whole percent. One that is not quite none or all never reads as 0% or 100%."""
    if 0 < share < 0.01:
        return f"{share:.1%}" if share >= 0.001 else "<0.1%"
    if 0.99 < share < 1:
        return f"{share:.1%}" if share <= 0.999 else ">99.9%"
    return f"{share:.0%}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
