import sys
from pathlib import Path

import pytest
import torch

from qraq import QraqError
from qraq.paths import PRETRAINED
from qraq.training.checkpoint import load_agent
from qraq.training.export import export
from qraq.training.train import train
from tests.helpers import same_weights, small_run


def edited(change):
    def write(path):
        checkpoint = torch.load(PRETRAINED, weights_only=True)
        change(checkpoint)
        torch.save(checkpoint, path)

    return write


def with_a_flipped_bit(path):
    content = bytearray(PRETRAINED.read_bytes())
    weights = max(torch.load(PRETRAINED, weights_only=True)["state_dict"].values(), key=torch.numel)
    content[content.index(weights.numpy().tobytes()) + 100] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "no such checkpoint"),
        (lambda path: path.write_text("hello"), "damaged"),
        (lambda path: path.write_bytes(PRETRAINED.read_bytes()[:5000]), "damaged"),
        (with_a_flipped_bit, "damaged"),
        (lambda path: torch.save({"state_dict": {}}, path), "not a qraq checkpoint"),
        (edited(lambda c: c.update(extra=Path("x"))), "not safe to load"),
        (edited(lambda c: c["qraq"].update(format_version=99)), "upgrade qraq"),
        (
            edited(lambda c: c["qraq"]["config"]["model"]["network"].update(_target_="builtins.print")),
            "must be a Network",
        ),
        (edited(lambda c: c["state_dict"].popitem()), "do not fit"),
    ],
)
def test_a_bad_checkpoint_gets_one_line(write, message, tmp_path):
    write(tmp_path / "x.ckpt")
    with pytest.raises(QraqError, match=rf"^\S*x\.ckpt: .*{message}.*$"):
        load_agent(tmp_path / "x.ckpt")


def test_a_checkpoint_imports_only_what_the_user_names(tmp_path, monkeypatch):
    (tmp_path / "their_helper.py").write_text("from qraq.networks.slot import SlotNetwork as Net\n")
    monkeypatch.syspath_prepend(tmp_path)
    edited(lambda c: c["qraq"]["config"]["model"]["network"].update(_target_="their_helper.Net"))(
        path := str(tmp_path / "x.ckpt")
    )
    with pytest.raises(QraqError, match=r"trust=\[their_helper\]"):
        load_agent(path, trust=["another"])
    assert "their_helper" not in sys.modules
    assert same_weights(
        load_agent(path, ["their_helper"])[0].state_dict(), load_agent(PRETRAINED)[0].state_dict()
    )
    del sys.modules["their_helper"]


def test_an_export_plays_like_its_source(tmp_path):
    train(small_run(tmp_path))
    source, target = tmp_path / "checkpoints" / "best.ckpt", tmp_path / "small.ckpt"
    export(source, target)
    assert same_weights(load_agent(source)[0].state_dict(), load_agent(target)[0].state_dict())
    assert target.stat().st_size < source.stat().st_size
