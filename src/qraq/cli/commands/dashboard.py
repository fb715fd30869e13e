"""``qraq dashboard``."""


def dashboard(entity: str, project: str = "qraq") -> None:
    """Save a workspace for qraq's curves in your wandb project."""
    from qraq.reports.dashboard import save_workspace

    print(save_workspace(entity, project))
