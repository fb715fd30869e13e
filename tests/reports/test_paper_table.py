import re
from collections import Counter

import pytest

from qraq.reports.formats import read_rows
from qraq.reports.paper_table import beside_the_best_plan, beside_the_paper
from tests.helpers import ROOT

DOCS = ROOT / "docs"


def cells(line):
    return [cell.strip(" `*") for cell in line.split("|")[1:-1]]


def test_a_cell_is_the_mean_of_its_own_stock_runs(tmp_path):
    heading = "model,data,recipe,variant,answer_accuracy\n"
    runs = ["default,,0.5", "default,,0.6", "default,,0.7", "default,episodes=1,0.0", "paper,,0.25"]
    (tmp_path / "results.csv").write_text(heading + "".join(f"impRL,loc,{run}\n" for run in runs))
    (tmp_path / "reference.csv").write_text(heading + "never_ask,loc,,,0.125\n")
    (tmp_path / "paper_table1.csv").write_text((DOCS / "paper_table1.csv").read_text())
    column = [cells(line)[4] for line in beside_the_paper(tmp_path, "answer_accuracy").splitlines()]
    assert [*column[:7], column[-1]] == ["loc", "---", "-", "-", "60.0 ± 10.0", "25.0", "86.5", "12.5"]


@pytest.mark.parametrize("metric", ["trajectory_completeness", "answer_accuracy"])
def test_the_results_page_shows_what_was_measured(metric):
    assert beside_the_paper(DOCS, metric) in (DOCS / "results.md").read_text()


def test_the_results_page_leads_with_the_measured_efficiency():
    assert beside_the_best_plan(DOCS) in (DOCS / "results.md").read_text()


def test_all_80_cells_of_the_paper_s_datasets_are_measured():
    assert "-" not in {
        cell
        for line in beside_the_paper(DOCS, "trajectory_completeness").splitlines()
        for cell in cells(line)[:-1]  # the paper gives no completeness for par
    }


def test_each_cell_is_from_one_clean_commit_with_three_seeds_where_it_promises_them():
    runs = read_rows(DOCS / "results.csv")
    commits = {}
    for run in runs:
        assert re.fullmatch("[0-9a-f]+", run["commit"])
        assert commits.setdefault((run["model"], run["data"], run["recipe"]), run["commit"]) == run["commit"]
    seeds = Counter((run["model"], run["data"]) for run in runs if run["recipe"] == "default")
    assert {
        seeds[model, "alias"] for model in ("baseSL", "impSL", "baseRL", "impRL", "slotSL", "slotRL")
    } == {3}
    assert seeds["slotRL", "chain"] == 3


def test_every_cell_of_the_hard_datasets_is_measured():
    rows = {row[0]: row[3:] for row in map(cells, beside_the_best_plan(DOCS).splitlines())}
    assert {model for model, row in rows.items() if "-" in row} == {"baseRL", "baseSL"}


def test_the_headline_table_repeats_the_full_one():
    full = [cells(line) for line in beside_the_best_plan(DOCS).splitlines()]
    heading, *rows = map(
        cells, re.findall(r"^\| (?:Agent|`\w+`) \|.*", (ROOT / "README.md").read_text(), re.M)
    )
    assert rows
    for model, _, *figures in rows:
        measured = dict(zip(full[0], next(row for row in full if row[0] == model), strict=True))
        assert figures == [measured[data].split()[0] for data in heading[2:]]
