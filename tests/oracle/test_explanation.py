import re

import qraq
from qraq.api import solution_of
from qraq.oracle.explanation import explain, explain_variables
from tests.brute_force import BruteForce
from tests.helpers import LAMP


def test_each_variable_gets_its_kind():
    text = explain(solution_of(LAMP.replace("Q.", "$s goes to the hall.\nQ.")))
    assert "$p is relevant" in text
    assert "$r is deducible: the story holds only if it is Cleo." in text
    settled = "Ada is in the hall. Ben is in the attic. Cy is in the attic. "
    settled += "$v goes from the attic to the porch. Where is Ada?"
    assert "$v is irrelevant: it could be Ben or Cy" in explain(solution_of(settled))


def test_every_reason_for_relevance_is_true():
    checked = 0
    for record in qraq.generate("alias", 100):
        solution = solution_of(record)
        brute = BruteForce(solution.problem)
        for line in explain_variables(solution):
            if found := re.match(
                r"(\S+) is relevant.*the reply (\w+) would settle the answer as the (\w+)", line
            ):
                before = frozenset(re.findall(r"(\$\w) = (\w+)", line))
                assert len(brute.possible(before)) > 1
                assert brute.possible(before | {(found[1], found[2])}) == [found[3]]
                checked += 1
    assert checked > 50
