"""How a kernel fails."""


class KernelError(Exception):
    """An op cannot run on these values. The message reads on from the op's name, as a verifier's does."""


class UnsupportedError(KernelError):
    """The op may be right, but the kernels cannot run it."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise KernelError(message)
