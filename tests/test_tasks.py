import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from dask.distributed import Client, LocalCluster
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_equal
from sklearn import config_context, get_config
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info

from skmodelsel import (
    ForwardSelector,
    HaarWaveletTransformer,
    LassoPathRegressor,
    LassoPathSelector,
    LassoPathSurvival,
    SignalClassifier,
    compare_criteria,
)
from skmodelsel._tasks import Runner, stop_if_abandoned
from tests.samples import classes


@pytest.mark.parametrize(
    "options",
    [
        {"criterion": "min"},
        {"criterion": "min", "refit_path": False},
        {"criterion": "min", "estimator": RidgeClassifier(), "max_features": 6},
        {"criterion": "bic"},
        {"criterion": "aicc", "max_features": 30},
    ],
)
def test_results_do_not_depend_on_n_jobs(options):
    X, y = classes(80, 300, n_classes=4)
    one, *others = (LassoPathSelector(n_jobs=n, **options).fit(X, y) for n in (1, 2, 9))
    for other in others:
        assert_equal(other.results_, one.results_)
        assert_equal(other.get_support(), one.get_support())


def test_threads_leave_the_warning_filters_alone():
    before = list(warnings.filters)
    LassoPathSelector("min", n_jobs=4).fit(*classes())
    assert warnings.filters == before


def n_threads():
    infos = threadpool_info()
    return {each["num_threads"] for each in infos if each["user_api"] == "blas"}


def test_blas_threads_are_held_and_given_back():
    before = n_threads()
    assert Runner(2).run([n_threads] * 2, "") == [{1}] * 2
    with parallel_config("loky", inner_max_num_threads=2):
        assert Runner(2).run([n_threads] * 2, "") == [{1}] * 2
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Runner().run([n_threads], ""), range(20)))
    assert n_threads() == before


def warn():
    warnings.warn("from a task", stacklevel=1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("verbose", [0, 1])
@pytest.mark.parametrize("backend", ["threading", "loky", "multiprocessing"])
def test_every_backend_gets_the_callers_settings(backend, verbose):
    runner = Runner(2, verbose)
    with parallel_config(backend), config_context(working_memory=7):
        configs = runner.run([get_config] * 3, "")
        assert [config["working_memory"] for config in configs] == [7] * 3
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "from a")
            with pytest.raises(UserWarning, match="from a task"):
                runner.run([warn] * 2, "")


def test_paths_resume_in_worker_processes():
    X, y = classes(300, 900)
    expected = LassoPathSelector("min").fit(X, y)
    assert len(expected.results_["risk"]) > 31
    with parallel_config("loky", max_nbytes=1000):
        selector = LassoPathSelector("min", n_jobs=2).fit(X, y)
    assert_allclose(selector.results_["risk"], expected.results_["risk"])


def answers(n_jobs):
    X, y = classes(60, 128, n_classes=3)
    model = make_pipeline(
        HaarWaveletTransformer(), LassoPathSelector(), KNeighborsClassifier()
    )
    grid = {
        "haarwavelettransformer__level": [1, None],
        "lassopathselector__criterion": ["aic", "bic", "min"],
    }
    search = GridSearchCV(model, grid, cv=3, n_jobs=n_jobs, error_score="raise")
    return np.concatenate(
        [
            LassoPathSelector("min", n_jobs=n_jobs).fit(X, y).results_["risk"],
            compare_criteria(X, y, n_jobs=n_jobs)["score"],
            LassoPathSurvival(n_jobs=n_jobs)
            .fit(X, np.c_[y > 0, X[:, 0] ** 2])
            .results_["risk"],
            LassoPathRegressor(loss="poisson", l1_ratio=0.5, n_jobs=n_jobs)
            .fit(X, y)
            .coef_,
            ForwardSelector(n_jobs=n_jobs).fit(X, y).results_["risk"],
            SignalClassifier(n_jobs=n_jobs).fit(X + y[:, None], y).predict_proba(X)[0],
            search.fit(X, y).cv_results_["mean_test_score"],
        ]
    )


def test_search_on_two_processes():
    assert_allclose(answers(2), answers(1))


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::DeprecationWarning:distributed"
)
def test_dask_cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        with parallel_config("dask"):
            distributed = answers(-1)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert all(executed.values())
    assert_allclose(distributed, answers(1))


def test_workers_stop_once_the_caller_has_left():
    started, stopped = threading.Event(), threading.Event()

    def endless():
        started.set()
        try:
            for _ in range(6000):
                stop_if_abandoned()
                time.sleep(0.01)
        except InterruptedError:
            stopped.set()

    def failing():
        started.wait()
        raise LookupError

    with pytest.raises(LookupError):
        Runner(2).run([failing, endless], "")
    assert stopped.wait(30)


@pytest.mark.parametrize("verbose", [0, 1])
def test_progress_bar(verbose, capsys):
    LassoPathSelector("min", verbose=verbose).fit(*classes())
    assert ("100%" in capsys.readouterr().err) == verbose


def test_long_paths_resume_in_other_processes():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(420, 400))
    y = X[:, :200].sum(axis=1) + rng.normal(size=420)
    with parallel_config("loky"):
        spread = LassoPathRegressor("cv", n_jobs=2).fit(X, y)
    alone = LassoPathRegressor("cv").fit(X, y)
    assert_allclose(spread.coef_, alone.coef_, atol=1e-9)
