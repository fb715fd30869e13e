from qraq.reports.dashboard import SECTIONS, TEST_BARS, workspace


def test_the_dashboard_is_a_valid_workspace():
    layout = workspace("team", "qraq")._to_model().model_dump_json()
    assert all(key in layout for keys in (*SECTIONS.values(), *TEST_BARS.values()) for key in keys)
