import pytest

from trimreview.judging.rewording import change_of_sense


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Keep the queue < 40 jobs.", "Keep the queue > 40 jobs."),
        ("Always rinse the filters.", "Always replace the filters."),
        ("Back up the ledger and the invoices.", "Back up the ledger or the invoices."),
        ("Sign every release.", "Sign every release unless it is urgent."),
        ("Sign every release.", "Sign every release. This does not apply now."),
        ("Sign every release.", "Sign every major release."),
        ("Ines reports to Marek.", "Marek reports to Ines."),
        ("Ask before refunds.", "Ask before refunds above 90 euros."),
        ("发布前必须备份数据库。", "发布后必须备份数据库。"),
    ],
)
def test_another_sense_is_a_change(old, new):
    assert change_of_sense(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Keep 3 replicas.", "**Keep** three\n  replicas"),
        ("T-4: Renew the licence.", "T-7: Renew the licence."),
        ("Send the audit to Ines.", "Send the audit to Ines. A draft went out on 3 May."),
        ("Send the audit to Ines.", "Send the audit to Ines (in progress)."),
        ("Lint and test it.", "Test and lint it."),
        ("Before a release, tag the commit.", "Tag the commit before any release."),
    ],
)
def test_markup_order_and_added_remarks_are_none(old, new):
    assert not change_of_sense(old, new)
