"""The two C libraries, called as a Python program would call them."""

import concurrent.futures
import dataclasses
import itertools
import math
import os
import random
import subprocess
import sys
import unittest
from unittest import mock

from vector_search import (
    BIN_COUNT,
    CPU_FUNCTIONS,
    CUDA_FUNCTIONS,
    FUNCTIONS,
    Problem,
    SearchError,
    scores,
    search,
)

SMALL = Problem(rows=[[1, 2], [], [2, 9]], spectra=[[2], [9, 30]], n=2)
ONE_OF_EACH_SCORE = ["findTopCandidates2", "findTopCandidates2Int", "findTopCandidatesCudaInt"]


def random_problem(seed, **settings):
    """Bins crowd at both ends of the range, so that peaks overlap and are cut off."""
    generator = random.Random(seed)
    crowded = [*range(1500), *range(BIN_COUNT - 500, BIN_COUNT)]
    lengths = [0, 1, 254, 255, 2001] + [generator.randrange(60) for _ in range(200)]
    rows = [sorted(generator.sample([*crowded, 7000], length)) for length in lengths]
    spectra = [generator.choices(crowded, k=count) for count in (0, 1, 30, 200)]
    return Problem(rows + rows[5:15], [*spectra, [0, BIN_COUNT - 1]], n=40, **settings)


def engine_setting(value):
    return mock.patch.dict(os.environ, VECTORSEARCH_ENGINE=value)


def printed_by(function, verbose):
    program = f"from ctypes_test import *; search({function!r}, SMALL, verbose={verbose})"
    command = [sys.executable, "-B", "-c", program]
    folder = os.path.dirname(os.path.abspath(__file__))
    return subprocess.check_output(command, cwd=folder, text=True).splitlines()


class ScoreCase(unittest.TestCase):
    def assert_best_rows(self, function, problem):
        for peaks, found in zip(problem.spectra, search(function, problem), strict=True):
            score = scores(function, problem, peaks)
            best = sorted(range(len(score)), key=lambda row, score=score: -score[row])[: problem.n]
            if function.endswith("Int") or not (problem.gaussian or problem.normalize):
                self.assertEqual(found, best)
                continue
            self.assertEqual(len(set(found)), problem.n)
            for row, best_row in zip(found, best, strict=True):
                self.assertTrue(math.isclose(score[row], score[best_row], rel_tol=1e-6))

    def assert_every_score(self, functions):
        settings = itertools.product((0.01, 0.02, 0.5), (False, True), (False, True))
        for seed, (tolerance, normalize, gaussian) in enumerate(settings):
            problem = random_problem(
                seed, tolerance=tolerance, normalize=normalize, gaussian=gaussian
            )
            for function in functions:
                with self.subTest(function=function, seed=seed):
                    self.assert_best_rows(function, problem)


class Scores(ScoreCase):
    def test_every_function_with_every_score(self):
        self.assert_every_score(FUNCTIONS)

    def test_equal_shares_of_different_lengths_tie(self):
        rows = [[*range(100, 105), *range(1000, 1045)], [100, *range(2000, 2009)]]
        problem = Problem(rows, [[102]], n=2, normalize=True)
        self.assertEqual(search("findTopCandidates", problem), [[0, 1]])

    def test_any_number_of_near_ties_at_the_cut(self):
        # At this tolerance, 15 bits cannot tell a peak's bin from the one beside it.
        for ties in (40, 500, 12_000):
            for normalize in (False, True):
                rows = [[5001]] * ties + [[5000]]
                problem = Problem(rows, [[], [5000], [5002]], 2, 7, normalize, gaussian=True)
                for function in ("findTopCandidates", "findTopCandidatesCuda"):
                    self.assertEqual(search(function, problem), [[0, 1], [ties, 0], [0, 1]])

    def test_many_spectra_whose_best_rows_all_tie(self):
        # No engine's list is long enough for these ties. The wide peaks fill several passes.
        kinds = [[200_000, 200_000, 245_000], [210_000], [230_000, 260_000], []]
        spectra = [[200_000], [], [230_001, 210_002], [260_002], [210_001], [245_000]]
        for tolerance, normalize in itertools.product((0.02, 1000), (False, True)):
            problem = Problem(kinds * 2700, spectra, 1300, tolerance, normalize, gaussian=True)
            expected = []
            for peaks in spectra:
                score = scores("findTopCandidates", problem, peaks)
                expected.append(sorted(range(len(score)), key=score.__getitem__, reverse=True))
            for cores in (1, 0):
                found = search("findTopCandidates", problem, cores=cores)
                self.assertEqual(found, [rows[: problem.n] for rows in expected])

    def test_long_rows_whose_factors_round_apart(self):
        rows = [range(length) for length in range(3100, 2900, -1)]
        problem = Problem(rows, [[2]], n=3, normalize=True, gaussian=True)
        self.assertEqual(search("findTopCandidates", problem), [[199, 198, 197]])
        everywhere = dataclasses.replace(problem, spectra=[range(3200)])
        self.assertEqual(search("findTopCandidates", everywhere), [[0, 1, 2]])

    def test_no_tolerance_weighs_one(self):
        problem = random_problem(1, tolerance=0, gaussian=True)
        self.assert_best_rows("findTopCandidates", problem)

    def test_bins_in_any_order_and_repeated(self):
        problem = random_problem(2, normalize=True, gaussian=True)
        rows = [[*reversed(row), *row[:3], *row[:1]] for row in problem.rows]
        for function in ONE_OF_EACH_SCORE:
            self.assert_best_rows(function, dataclasses.replace(problem, rows=rows))

    def test_every_row_of_more_than_an_engine_returns(self):
        rows = [[row % 97, 100 + row % 31] for row in range(23_000)]
        problem = Problem(rows, [range(0, 131, 4), [5], []], n=len(rows), gaussian=True)
        for function in ONE_OF_EACH_SCORE:
            self.assert_best_rows(function, problem)

    def test_many_spectra(self):
        problem = Problem([[0], [10], [20]], [[10 * (i % 3)] for i in range(20_000)], n=1)
        self.assertEqual(search("findTopCandidates", problem), [[i % 3] for i in range(20_000)])

    def test_the_first_row_need_not_start_at_zero(self):
        found = search("findTopCandidates", SMALL, offsets=[1, 2, 2], bins=[-5, 9, 2, 3])
        self.assertEqual(found, [[2, 0], [0, 1]])

    def test_nothing_to_find(self):
        for function in FUNCTIONS:
            self.assertEqual(search(function, dataclasses.replace(SMALL, spectra=[])), [])
            self.assertEqual(search(function, dataclasses.replace(SMALL, n=0)), [[], []])
            self.assertEqual(search(function, Problem([[], []], [[1]], n=2)), [[0, 1]])

    def test_calls_from_several_threads(self):
        problem = random_problem(3, gaussian=True)
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            together = list(pool.map(search, FUNCTIONS, itertools.repeat(problem)))
        self.assertEqual(together, [search(function, problem) for function in FUNCTIONS])


class BadArguments(unittest.TestCase):
    def assert_refused(self, message, problem=SMALL, functions=FUNCTIONS, **replaced):
        for function in functions:
            with self.subTest(function=function), self.assertRaisesRegex(SearchError, message):
                search(function, problem, **replaced)

    def test_numbers(self):
        self.assert_refused("only 3 rows", n=4)
        self.assert_refused("n is negative", n=-1)
        self.assert_refused("cores", functions=CPU_FUNCTIONS, cores=-1)
        batched = [function for function in FUNCTIONS if "Batched" in function]
        self.assert_refused("batch size", functions=batched, batch_size=0)

    def test_tolerances(self):
        for tolerance in (-0.02, math.nan, math.inf):
            self.assert_refused("tolerance", dataclasses.replace(SMALL, tolerance=tolerance))
        integer = [function for function in FUNCTIONS if function.endswith("Int")]
        self.assert_refused("0.01", dataclasses.replace(SMALL, tolerance=0.009), integer)

    def test_null_pointers_and_negative_counts(self):
        for array in ("bins", "offsets", "peaks", "starts"):
            self.assert_refused("is null", **{array: None})
            self.assert_refused("is negative", **{f"{array}_count": -1})
        self.assert_refused("one row offset more", functions=CUDA_FUNCTIONS, offsets_count=0)

    def test_bins_out_of_range(self):
        for value in (-1, BIN_COUNT):
            self.assert_refused(f"row 2 has the value {value}", bins=[1, 2, value, 9])
            self.assert_refused(f"spectrum 1 has the value {value}", peaks=[2, 9, value])

    def test_offsets(self):
        self.assert_refused("row offset 2 is 1, which goes backwards", offsets=[0, 2, 1, 4])
        self.assert_refused("row offset 0 is -1", offsets=[-1, 2, 2, 4])
        self.assert_refused("row offset 1 is 5, which is past the end", offsets=[0, 5, 5, 5])
        self.assert_refused("spectrum offset 1 is 0, which goes backwards", starts=[1, 0])

    def test_rows_beyond_the_limits(self):
        self.assert_refused("more than 65535 bins", Problem([range(65_536)], [[1]], n=1))
        self.assert_refused("more than 268 times", Problem([[7] * 269], [[1]], n=1))


class Settings(unittest.TestCase):
    def test_verbose_prints_the_engine_and_progress(self):
        with engine_setting("cpu"):
            self.assertEqual(printed_by("findTopCandidatesCuda", 0), [])
            engine, *progress = printed_by("findTopCandidatesCuda", 1)
        self.assertIn("engine cpu", engine)
        self.assertEqual(progress, ["Searched 1 spectra", "Searched 2 spectra"])

    def test_both_libraries_choose_their_engine_unless_told(self):
        for function in ("findTopCandidates2Int", "findTopCandidatesCuda"):
            with engine_setting(""):
                self.assertIn("chosen automatically", printed_by(function, 9)[0])
            with engine_setting("cpu"):
                self.assertRegex(printed_by(function, 9)[0], "engine cpu .*as requested")
        with engine_setting("named"):
            self.assertRegex(printed_by("findTopCandidates", 9)[0], "engine cpu .*as requested")

    def test_an_unknown_engine_is_an_error(self):
        with engine_setting("abacus"), self.assertRaisesRegex(SearchError, "no engine 'abacus'"):
            search("findTopCandidates", SMALL)


class NamedProducts(ScoreCase):
    def setUp(self):
        self.enterContext(engine_setting("named"))
        try:
            search("findTopCandidatesCuda", SMALL)
        except SearchError as error:
            if "PREFILTER_REQUIRE_GPU" in os.environ or "cannot run" not in str(error):
                raise
            self.skipTest(str(error))

    def test_each_function_takes_its_own_product(self):
        products = ("spmv", "spmv-int", "spgemm", "spmm")
        for function, product in zip(CUDA_FUNCTIONS, products, strict=True):
            self.assertIn(f"engine cusparse-{product} ", printed_by(function, 9)[0])

    def test_every_score(self):
        self.assert_every_score(CUDA_FUNCTIONS)


if __name__ == "__main__":
    unittest.main()
