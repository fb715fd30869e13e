import os
import subprocess
import sys
import zipfile

from tests.helpers import ROOT, SMALL, metrics_in


def test_the_wheel_trains_and_evaluates_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    jobs = {"train": ["episodes=64", *SMALL], "evaluate": ["agent=pretrained", "data=alias", "limit=10"]}
    for name, overrides in jobs.items():
        code = "from qraq.paths import CONF; assert 'site' in CONF.parts; "
        code += f"from qraq.cli.{name} import main; main()"
        command = [sys.executable, "-c", code, *overrides, "logger=none", f"run_dir={name}"]
        subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, check=True
        )
    assert [metrics_in(tmp_path / name)["problems"] for name in jobs] == [40, 10]
