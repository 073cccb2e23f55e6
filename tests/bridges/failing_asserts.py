"""Run by test_diff.py, in a pytest of its own. Every test fails."""

from accounts_fpb import Account, Team

NAMES = [str(number) for number in range(529)]
OLD, NEW = Account(password="hunter2"), Account(password="hunter3")


def team(names):
    return Team(members=[Account(display_name=name) for name in names])


def test_one_of_many():
    assert team(NAMES) == team([*NAMES[:200], "other", *NAMES[201:]])


def test_all_of_many():
    assert team(NAMES) == team(["other"] * 529)


def test_a_secret():
    assert OLD == NEW


def test_no_message():
    assert 1 == 2
