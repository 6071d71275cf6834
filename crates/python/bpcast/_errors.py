"""The command's form of an error: the place, the cause and the fix."""


def refusal(place: str, cause: object, fix: str) -> ValueError:
    return ValueError(f"{place}: {cause}\n help: {fix}")
