"""``qraq wordings``."""


def wordings() -> None:
    """List the sentences that can be read."""
    from qraq.story.wordings import WORDINGS

    for kind, template in WORDINGS[1:]:
        print(f"{kind.name.lower():13}{template}")
