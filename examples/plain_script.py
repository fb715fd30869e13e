import pytorch_lightning as pl

from qraq.agents.supervised import Supervised
from qraq.networks.slot import SlotNetwork
from qraq.training.data import QraqData

data = QraqData("loc_tiny", episodes=10_000, batch_size=64)
agent = Supervised(SlotNetwork(data.vocabulary, sweeps=3))

trainer = pl.Trainer(max_epochs=-1)  # the agent stops it after the last episode
trainer.fit(agent, data)
scores = trainer.test(agent, data)

path = trainer.checkpoint_callback.best_model_path
loaded = Supervised.load_from_checkpoint(path)
