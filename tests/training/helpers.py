import csv

import pytorch_lightning as pl


def curves(folder):
    with (folder / "curves.csv").open() as file:
        return list(csv.DictReader(file))


class Counter(pl.Callback):
    """A user's own callback. It fails once at ``fail_at``, a step or "test", and leaves what it saw."""

    fail_at, seen = None, None

    def __init__(self):
        self.counts = {"epochs": 0, "starts": 0, "ends": 0, "validations": 0}

    def _fail(self, place):
        if Counter.fail_at == place:
            Counter.fail_at = None
            raise ZeroDivisionError

    def on_train_epoch_start(self, trainer, agent):
        self.counts["epochs"] += 1

    def on_train_batch_start(self, trainer, agent, *_):
        self._fail(agent.step)
        assert trainer.global_step == agent.step or not agent.automatic_optimization
        self.counts["starts"] += 1

    def on_train_batch_end(self, *_):
        self.counts["ends"] += 1

    def on_validation_end(self, *_):
        self.counts["validations"] += 1

    def on_test_end(self, trainer, agent):
        self._fail("test")
        Counter.seen = self.counts | {"tested": float(trainer.callback_metrics["test/answer_accuracy"])}

    def state_dict(self):
        return self.counts

    def load_state_dict(self, state):
        self.counts = state


COUNTER = "+callbacks.mine._target_=tests.training.helpers.Counter"
