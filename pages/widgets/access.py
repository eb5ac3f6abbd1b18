def may_change():
    return True


def check_allowed(spec):
    pass
