"""``qraq wordings``."""


def wordings() -> None:
    """List the wordings in which the simulator writes. Stories may use plain English too."""
    from qraq.story.wordings import WORDINGS

    for kind, template in WORDINGS[1:]:
        print(f"{kind.name.lower():13}{template}")
