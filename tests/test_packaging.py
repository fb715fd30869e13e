import os
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT, SMALL, metrics_in


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def run_installed(site, folder, name, *arguments):
    code = (
        f"from qraq.paths import CONF; assert 'site' in CONF.parts; from qraq.cli.{name} import main; main()"
    )
    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", code, *arguments], cwd=folder, env=environment, check=True)


def test_the_wheel_holds_every_file_and_finds_its_configs(site, tmp_path):
    for source, copy in {ROOT / "src" / "qraq": site / "qraq", ROOT / "conf": site / "qraq" / "conf"}.items():
        files = [path.relative_to(source) for path in source.rglob("*.*") if path.suffix != ".pyc"]
        assert files and [name for name in files if not (copy / name).exists()] == []
    run_installed(site, tmp_path, "train", "--cfg", "job", "--resolve")


@pytest.mark.slow  # a copy in another place compiles its kernels again
def test_the_wheel_trains_and_evaluates_outside_the_checkout(site, tmp_path):
    jobs = {"train": ["episodes=64", *SMALL], "evaluate": ["agent=pretrained", "data=alias", "limit=10"]}
    for name, overrides in jobs.items():
        run_installed(site, tmp_path, name, *overrides, "logger=none", f"run_dir={name}")
    assert [metrics_in(tmp_path / name)["problems"] for name in jobs] == [40, 10]
