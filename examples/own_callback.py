import pytorch_lightning as pl


class FirstToReach(pl.Callback):
    """Logs how many episodes it took to reach a validation completeness."""

    def __init__(self, level: float = 0.5) -> None:
        self.level, self.episodes = level, None

    def on_validation_end(self, trainer, agent) -> None:
        if self.episodes is None and agent.row["val/trajectory_completeness"] >= self.level:
            self.episodes = agent.row["episodes"]
            for logger in trainer.loggers:
                logger.log_metrics({"episodes_to_level": self.episodes}, step=agent.step)

    def state_dict(self) -> dict:
        return {"episodes": self.episodes}

    def load_state_dict(self, state: dict) -> None:
        self.episodes = state["episodes"]
