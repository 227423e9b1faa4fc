"""Every trait of real data, on every estimator, by checks that need no known answer."""

from functools import cache

import numpy as np
import pytest
from sklearn.metrics import log_loss, mean_squared_error

import skmodelsel as sms
from tests.crossed.subjects import SUBJECTS, Fit, plain_model, predictions
from tests.crossed.traits import TRAITS


def crossed(applies=lambda subject, trait, has_classes: True):
    return pytest.mark.parametrize(
        "case",
        [
            pytest.param((s, t, c), id=f"{s}, {t}, {'classes' if c else 'numbers'}")
            for s, subject in SUBJECTS.items()
            for t, trait in TRAITS.items()
            for c in subject.targets
            if c or trait.class_ends == (0.5,)
            if subject.takes(trait) and applies(subject, trait, c)
        ],
    )


@cache
def drawn(trait, has_classes, strength=1.0):
    return TRAITS[trait].draw(has_classes, strength)


@cache
def fitted(subject, trait, has_classes, strength=1.0):
    table = drawn(trait, has_classes, strength)
    return Fit.of(SUBJECTS[subject], TRAITS[trait], table), table


def loss(y, guesses):
    return (log_loss if guesses.ndim > 1 else mean_squared_error)(y, guesses)


def constant_loss(table):
    if table.y.dtype.kind == "f":
        return np.mean((table.new_y - table.y.mean()) ** 2)
    return -np.log(np.bincount(table.y) / len(table.y))[table.new_y].mean()


def skill(table, guesses):
    """The share of a constant's held-out loss that is saved."""
    return 1 - loss(table.new_y, guesses) / constant_loss(table)


def skill_of(case):
    fit, table = fitted(*case)
    return skill(table, fit.predictions)


def test_every_public_estimator_is_a_subject():
    public = {getattr(sms, name) for name in sms.__all__}
    tried = {k for each in SUBJECTS.values() for part in each for k in type(part).mro()}
    assert {kind for kind in public if hasattr(kind, "fit")} <= tried


@crossed()
def test_never_far_behind_a_ridge(case):
    table = drawn(*case[1:])
    ridge = plain_model(case[2]).fit(table.X, table.y)
    lead = skill(table, predictions(ridge, table.new_X)) - skill_of(case)
    assert lead < SUBJECTS[case[0]].handicap


@crossed(lambda subject, trait, has_classes: trait.is_harmless)
def test_about_as_good_as_on_the_plain_table(case):
    lost = skill_of((case[0], "plain", case[2])) - skill_of(case)
    assert lost < SUBJECTS[case[0]].handicap / 2


@crossed(
    lambda s, trait, _: hasattr(s.chooser, "predict_proba") and trait.is_representative
)
def test_probabilities_average_to_the_prevalence_and_beat_it(case):
    fit, table = fitted(*case)
    chances = fit.chooser.predict_proba(SUBJECTS[case[0]].form(table.X)).mean(axis=0)
    assert chances == pytest.approx(np.bincount(table.y) / len(table.y), abs=0.05)
    assert skill_of(case) > 0.1


@crossed(
    lambda s, trait, _: (
        hasattr(s.chooser, "predict_interval") and trait.is_representative
    )
)
def test_intervals_cover(case):
    fit, table = fitted(*case)
    low, high = fit.chooser.predict_interval(fit.new_X).T
    assert 0.87 < np.mean((low < table.new_y) & (table.new_y < high)) < 0.99


@crossed(
    lambda s, trait, _: s.form is np.asarray and not hasattr(s.chooser, "max_degree")
)
def test_strong_effects_are_found(case):
    support = fitted(*case)[0].chooser.support_
    # The first cause is the one that traits spoil, copy or hide.
    assert support[1 : TRAITS[case[1]].n_effects].all()


@pytest.mark.filterwarnings("ignore:On held-out signals")
@crossed(lambda subject, trait, _: trait.is_representative)
def test_pure_noise_gives_a_nearly_empty_model(case):
    fit, table = fitted(*case, strength=0.0)
    if hasattr(fit.chooser, "predict"):
        assert skill(table, fit.predictions) > -0.12
    if hasattr(fit.chooser, "support_"):  # luck can bring in a dozen, with tiny weights
        assert fit.chooser.n_features_ <= 25 + table.X.shape[1] / 10
