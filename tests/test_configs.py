import shutil
from itertools import pairwise
from types import NoneType

import pytest
import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import ConfigCompositionException
from omegaconf import OmegaConf

from qraq.cli.keys import leaves, unread
from qraq.cli.train import READS
from qraq.paths import CONF
from qraq.runs.identity import settings
from qraq.simulator.spec import DatasetSpec, load_spec
from qraq.training.assembly import build_learning
from qraq.training.train import train
from tests.helpers import ROOT, config_for, run, same_weights, weights_in

LENGTH = ("recipe", "episodes", "validate_every", "patience")


def choices(group):
    return sorted(path.stem for path in (CONF / group).glob("*.yaml"))


def method(*overrides):
    """The settings that a model uses, whatever the length of its run."""
    chosen = settings(config_for(*overrides))
    return {
        name: value for name, value in chosen.items() if name.split(".")[0] not in (*LENGTH, "departures")
    }


@pytest.mark.parametrize("data", ["loc_tiny", "alias"])
def test_the_ladder_climbs_from_the_paper_to_the_default(data):
    rungs = [
        method("experiment=departures", f"data={data}", f"+ladder={path.stem}")
        for path in sorted((CONF / "ladder").glob("*.yaml"))
    ]
    assert (rungs[0], rungs[-1]) == (method("experiment=paper", f"data={data}"), method(f"data={data}"))
    assert all(lower != upper for lower, upper in pairwise(rungs))


@pytest.mark.parametrize("learning", ["SL", "RL"])
def test_base_and_imp_differ_in_attention_over_hops_alone(learning):
    base, imp = (settings(config_for(f"model={kind}{learning}", "data=loc_deep")) for kind in ("base", "imp"))
    assert {name for name in base | imp if base[name] != imp[name]} == {
        "model.name",
        "model.network.attend_over_hops",
    }


@pytest.mark.parametrize("model", ["baseSL", "impSL", "baseRL", "impRL"])
def test_the_paper_experiment_turns_every_departure_off(model):
    config = config_for("experiment=paper", f"model={model}", "data=loc_deep")
    on = {name: value for name, value in config["departures"].items() if value not in (False, [0, 0])}
    assert on == ({"exploration": 0.1} if model.endswith("RL") else {"supervised_width": 50})
    assert (config["model"]["network"]["width"], config["model"]["network"]["hops"]) == (50, 4)
    assert (config["data"]["train_size"], config["optimizer"]["_target_"]) == (100_000, "torch.optim.Adam")
    if model.endswith("RL"):
        assert (config["reward"]["query"], config["reward"]["curriculum"]["query"]) == (-0.05, 0.05)


@pytest.mark.parametrize(
    "overrides",
    [
        "model=slotRL departures.hindsight=0",
        "model=impSL departures.hindsight=0",
        "model=baseRL experiment=paper departures.own_order=true",
        "model=slotSL reward.query=-1",
        "optimizer=adam optimizer.matrix_lr=0.1",
    ],
)
def test_a_setting_that_the_model_does_not_use_is_refused(overrides):
    with pytest.raises(ConfigCompositionException, match=overrides.split()[-1].partition("=")[0]):
        config_for(*overrides.split())


def test_a_dataset_s_name_changes_nothing_else():
    stock, named = (settings(config_for("data=loc_deep", *more)) for more in ([], ["data.name=mine"]))
    assert named == stock | {"data.name": "mine"}


def test_every_tuned_file_is_named_after_choices_that_exist():
    for folder, group in {"tuned": "model", "tuned/reward": "reward", "tuned/optimizer": "optimizer"}.items():
        pairs = {f"{choice}_{data}" for choice in choices(group) for data in choices("data")}
        assert set(choices(folder)) <= pairs


def test_a_dataset_s_tuning_gives_way_to_the_command_line():
    tuned = config_for("model=baseRL", "data=loc_deep")
    assert (tuned["reward"]["query"], tuned["data"]["train_size"]) == (-0.3, 100_000)
    chosen = config_for("model=baseRL", "data=loc_deep", "reward=slides", "data.train_size=null")
    assert (chosen["reward"]["query"], chosen["data"]["train_size"]) == (-0.005, None)
    assert config_for("data=loc_deep", "optimizer=adam")["optimizer"] == yaml.safe_load(
        (CONF / "optimizer" / "adam.yaml").read_text()
    )


def test_every_experiment_composes():
    for path in (CONF / "experiment").glob("*.yaml"):
        assert config_for(f"experiment={path.stem}")["episodes"] > 0


def test_hydra_prints_the_resolved_config():
    result = run("train.py", "--cfg", "job", "--resolve")
    assert yaml.safe_load(result.stdout)["departures"]["query_entropy"] == [1.0, 0.2]


def test_a_dataset_s_own_pool_stands(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "mine.yaml").write_text("defaults: [loc]\nname: mine\ntrain_size: 5000\n")
    config = config_for(f"hydra.searchpath=[file://{tmp_path}]", "data=mine")
    assert config["data"]["train_size"] == 5000


def test_hydra_and_the_api_read_every_dataset_alike(tmp_path, monkeypatch):
    """The example's dataset is among them, as if it had been copied into conf/data."""
    own = ROOT / "examples" / "conf"
    for folder in (CONF, own):
        shutil.copytree(folder / "data", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr("qraq.simulator.configs.DATASETS", tmp_path)
    for name in (*choices("data"), "crowd"):
        config = config_for(f"hydra.searchpath=[file://{own}]", f"data={name}", "~tuned")
        assert DatasetSpec.from_config(config["data"]) == load_spec(name)


def nudged(value):
    if isinstance(value, list):
        return [nudged(item) for item in value]
    return not value if isinstance(value, bool) else value * 2 if isinstance(value, int) else value / 2 or 0.1


@pytest.mark.parametrize("model", choices("model"))
@pytest.mark.parametrize("more", [["data=loc_deep"], ["experiment=paper"]], ids=["tuned", "paper"])
def test_every_key_of_every_model_is_read(model, more):
    """A section that goes whole to a class is checked by building that class."""
    with initialize_config_dir(str(CONF), version_base="1.3"):
        composed = compose("train", [f"model={model}", *more])
    assert unread(OmegaConf.to_container(composed), READS) == []
    config = OmegaConf.to_container(composed, resolve=True)
    agent, _ = build_learning(config)
    assert (config["reward"] is None) == agent.saw_labels


@pytest.mark.slow
@pytest.mark.parametrize("model", choices("model"))
def test_every_setting_of_a_model_changes_what_it_learns(model, tmp_path):
    sizes = ["episodes=160", "batch_size=16", "data.validation_size=8", "data.test_size=1", "logger=none"]
    with initialize_config_dir(str(CONF), version_base="1.3"):
        stock = compose("train", [f"model={model}", "data=priced", "data.train_size=null", *sizes])
    if stock.reward:
        stock.reward.query = -0.5  # dear enough to decide whether an untrained agent asks
    if stock.reward and stock.reward.curriculum:
        stock.reward.curriculum.update(max_share=0.35, patience=1)  # so that each can end the phase

    def weights(name, config):
        train(OmegaConf.to_container(config, resolve=True) | {"run_dir": str(tmp_path / name)})
        return weights_in(tmp_path / name)

    plain, idle = weights("stock", stock), []
    for key, value in leaves(OmegaConf.to_container(stock)).items():
        if key.startswith(("model.", "departures.", "reward.", "optimizer.")) and type(value) not in (
            str,
            NoneType,
        ):
            changed = stock.copy()
            OmegaConf.update(changed, key, nudged(value))
            idle += [key] * same_weights(plain, weights(key, changed))
    # The first is read by trainer=gpu. The second decides between returns that are closer than these.
    assert set(idle) <= {"model.static", "reward.curriculum.min_gain"}
