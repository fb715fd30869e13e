import pytest

from qraq import QraqError
from qraq.reports.curves import curves_figure
from qraq.reports.figures import completeness_figure
from qraq.reports.results import gather, group
from tests.reports.fixtures import STORED, qraq, trained


def with_curve(folder, seed, values):
    lines = [f"{100 * n},{3 * n},{int(n > 1)},{value}" for n, value in enumerate(values, 1)]
    trained(folder, metrics={"switch_episodes": 150}, seed=seed)
    (folder / "curves.csv").write_text("\n".join(["episodes,seconds,switched,val/answer_accuracy", *lines]))


@pytest.mark.parametrize(
    ("against", "x", "switch"), [("episodes", [100, 200], 150), ("seconds", [3, 6], 4.5)]
)
def test_the_mean_and_band_go_as_far_as_every_seed(against, x, switch, tmp_path):
    with_curve(tmp_path / "a", 0, [0.25, 0.5])
    with_curve(tmp_path / "b", 1, [0.5, 1.0, 0.0])
    (axes,) = curves_figure(group(gather([tmp_path])[0]), against, ["val/answer_accuracy"]).axes
    mean, (band,) = axes.lines[-1], axes.collections
    assert (list(mean.get_xdata()), list(mean.get_ydata())) == (x, [37.5, 75])
    assert set(band.get_paths()[0].vertices[:, 1]) == {25, 50, 100}
    assert {line.get_xdata()[0] for line in axes.lines if line.get_linestyle() == ":"} == {switch}


def test_stored_runs_are_drawn_finished_or_not(tmp_path):
    qraq("plot", STORED, "-o", tmp_path / "c.SVG", "--metric", "val/return")
    assert all(name in (tmp_path / "c.SVG").read_text() for name in ("impSL", "slotRL", "reward switch"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-o", "c.bmp"], "png"),
        (["-o", "c.png", "-x", "days"], "seconds"),
        (["-o", "c.png", "--metric", "x"], "return"),
    ],
)
def test_a_wrong_choice_gets_the_right_ones(options, words):
    with pytest.raises(QraqError, match=f"Choose from.*{words}"):
        qraq("plot", STORED, *options)


def test_the_notebook_figure_draws_variants(tmp_path):
    (tmp_path / "t.csv").write_text(qraq("report", STORED, "--rows", "curve", "--format", "csv"))
    figure = completeness_figure(tmp_path / "t.csv", "episodes")
    assert [max(len(line.get_xdata()) for line in axes.lines) for axes in figure.axes] == [10, 10]
    with pytest.raises(QraqError, match="no row with the recipe 'paper'"):
        completeness_figure(tmp_path / "t.csv", "episodes", "paper")
