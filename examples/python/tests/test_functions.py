import tracemalloc

import hyperlz
import numpy as np
import pandas as pd
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal


def brute_boundaries(symbols):
    symbols, bounds = list(symbols), [0]
    while (start := bounds[-1]) < len(symbols):
        end = start + 1
        while end < len(symbols) and any(symbols[at : at + end - start] == symbols[start:end] for at in range(start)):
            end += 1
        bounds.append(end)
    return bounds


def brute(symbols):
    return len(brute_boundaries(symbols)) - 1


def brute_pairs(rows, columns):
    return np.array([[brute([*x, *y]) for y in columns] for x in rows])


def test_published_values():
    assert hyperlz.phrase_boundaries("0001101001000101").tolist() == [0, 1, 4, 6, 9, 13, 16]
    assert hyperlz.complexity(b"1001111011000010") == 6
    assert hyperlz.complexity("") == 0
    assert hyperlz.complexity([]).shape == (0,)


def test_a_str_counts_by_characters_of_any_width():
    assert hyperlz.complexity("éèéè") == 3
    # The low bytes of the last two texts are the letters of the first.
    items = ["abab", "éèéèab", "abšŢab", "ab\U00010061\U00010062ab", "\ud800a", ""]
    assert hyperlz.complexity(items).tolist() == [brute(item) for item in items]
    assert_array_equal(hyperlz.pair_counts(items[:2], items[2:]), brute_pairs(items[:2], items[2:]))


@pytest.mark.parametrize(
    ("dtype", "values"),
    [
        (bool, [False, True]),
        (np.int8, [-1, 0, 127]),
        (">u2", [1, 256, 257]),
        (np.int32, [-5, 251, 2**20]),
        (np.int64, [0, 1]),
        (np.int64, [0, 256, 1]),
        (np.int64, [0, 2**16, 1]),
        (np.int64, [0, 2**32, -(2**63)]),
        (np.uint64, [0, 2**63, 2**64 - 1]),
    ],
)
def test_integers_of_every_type_match_brute_force(rng, dtype, values):
    array = np.array(values, dtype)[rng.integers(len(values), size=(4, 40))]
    assert hyperlz.complexity(array).tolist() == [brute(row) for row in array]
    assert hyperlz.phrase_boundaries(array[0]).tolist() == brute_boundaries(array[0])
    ragged = [array[0, :7], array[1, ::2], array[2, :0]]
    assert_array_equal(hyperlz.pair_counts(ragged, array), brute_pairs(ragged, array))


def test_items_of_different_types_compare_by_value():
    rows = [np.array([-1, 1, -1, 1], np.int8), np.array([255, 1, 255, 1], np.uint8), b"\xff\x01", [1, 255, 1]]
    assert_array_equal(hyperlz.pair_counts(rows), brute_pairs(rows, rows))


@pytest.mark.parametrize("axis", [0, 1, 2, -1])
def test_any_axis_of_any_layout(rng, axis):
    array = rng.integers(3, size=(6, 8, 20), dtype=np.uint8)
    array.flags.writeable = False
    for view in (array, np.asfortranarray(array), array[::-1, ::2, ::-3], np.broadcast_to(array[0], (2, 8, 20))):
        assert_array_equal(hyperlz.complexity(view, axis=axis), np.apply_along_axis(brute, axis, view))


def test_other_containers():
    words = ["abab", "abcabd", "aaaa"]
    for items in (tuple(words), iter(words), np.array(words), pd.Series(words), pd.DataFrame({"text": words})):
        assert hyperlz.complexity(items).tolist() == [3, 4, 2]
    assert hyperlz.complexity(pd.DataFrame({"a": [0, 1, 1, 0], "b": [0, 0, 0, 0]}), axis=0).tolist() == [3, 2]
    for item in (pd.Series([0, 1, 1, 0]), [0, 1, 1, 0], bytearray(b"abba"), memoryview(b"abba")):
        assert hyperlz.complexity(item) == 3


def test_arrays_go_in_and_out_without_a_copy(rng):
    windows = sliding_window_view(rng.integers(2, size=3000, dtype=np.uint8), 1000)
    tracemalloc.start()
    counts = hyperlz.complexity(windows)
    distances = hyperlz.distance_matrix(windows[:200])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < min(windows.size, distances.nbytes) / 4
    assert counts[5] == brute(windows[5])


def test_normalized_complexity(rng):
    array = rng.integers(3, size=(5, 50))
    counts = hyperlz.complexity(array)
    assert_allclose(hyperlz.normalized_complexity(array), counts * np.log(50) / np.log(3) / 50)
    assert_allclose(hyperlz.normalized_complexity(array, alphabet_size=8), counts * np.log(50) / np.log(8) / 50)
    assert hyperlz.normalized_complexity(["", "aaaa"]).tolist() == [0, 1]


def test_distances_follow_their_formulas(texts):
    items = [text[:40] for text in texts[0][:6]]
    own = np.array([brute(item) for item in items])
    lzd = (brute_pairs(items, items) - np.minimum.outer(own, own)) / np.maximum.outer(own, own)
    assert_allclose(hyperlz.distance_matrix(items), lzd)
    assert_allclose(hyperlz.distance_matrix(items[:2], items, "lzd_symmetric"), (lzd + lzd.T)[:2] / 2)
    assert hyperlz.distance_matrix(items, dtype="float32").dtype == np.float32
    assert hyperlz.distance_matrix([], items).shape == (0, 6)


def test_neighbors_are_the_least_of_the_matrix(texts):
    items = texts[0]
    matrix = hyperlz.distance_matrix(items, distance="lzd-symmetric")
    assert_array_equal(hyperlz.nearest_neighbors(items[:5], items, k=4)[1], matrix[:5].argsort(kind="stable")[:, :4])
    np.fill_diagonal(matrix, np.inf)
    distances, indices = hyperlz.nearest_neighbors(items, k=3)
    assert_array_equal(indices, matrix.argsort(kind="stable")[:, :3])
    assert_array_equal(distances, np.sort(matrix)[:, :3])


def test_tree_keeps_names_as_text():
    distances = [[0, 3, 4], [3, 0, 5], [4, 5, 0]]
    assert hyperlz.tree(distances, ["a b", "it's", "é"], distance="precomputed") == "('a b':1,'it''s':2,'é':3);\n"


def test_symbolize(series):
    values = series[0]
    assert_array_equal(hyperlz.symbolize(values, "median"), values > np.median(values, axis=-1, keepdims=True))
    symbols = hyperlz.symbolize(values, bins=4)
    assert np.bincount(symbols[:, 1].ravel()).tolist() == [960] * 4
    assert_array_equal(hyperlz.symbolize(np.asfortranarray(values), bins=4), symbols)
    assert_array_equal(hyperlz.symbolize(values[:, :, ::-1], bins=4), symbols[:, :, ::-1])
    assert_array_equal(hyperlz.symbolize(values[:3], bins=4, reference=values), symbols[:3])
    joined = (symbols + np.array([[0], [4]])).transpose(0, 2, 1).reshape(40, -1)
    assert_array_equal(hyperlz.symbolize(values, bins=4, interleave=True), joined)
    assert hyperlz.symbolize(values[0, 0], bins=300, block=2, differences=True).shape == (47,)
    assert hyperlz.symbolize(values[:, 0], bins=300).max() == 299
    ragged = hyperlz.symbolize([values[0, :, :10], values[1, :, :2]], "ordinal")
    assert [case.shape for case in ragged] == [(2, 8), (2, 0)]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: hyperlz.complexity(None), TypeError, "not NoneType"),
        (lambda: hyperlz.complexity({"a": "b"}), TypeError, "not dict"),
        (lambda: hyperlz.complexity(np.int8(3)), ValueError, "no axis"),
        (lambda: hyperlz.complexity([0.5, 1.5]), TypeError, "symbolize"),
        (lambda: hyperlz.complexity(["a", None]), TypeError, "beside NoneType"),
        (lambda: hyperlz.complexity([b"a", None]), TypeError, "item 1 of x"),
        (lambda: hyperlz.complexity([["some", "words"]]), TypeError, "item 0 of x"),
        (lambda: hyperlz.complexity([np.eye(2, dtype=int)]), ValueError, "1 axis"),
        (lambda: hyperlz.complexity(np.ma.masked_equal([1, 2], 2)), ValueError, "masked"),
        (lambda: hyperlz.complexity("a", device="tpu"), ValueError, "device must be"),
        (lambda: hyperlz.complexity("a", n_jobs=0), ValueError, "n_jobs"),
        (lambda: hyperlz.distance_matrix("abc"), TypeError, "several items"),
        (lambda: hyperlz.distance_matrix([1, 2]), ValueError, "one item"),
        (lambda: hyperlz.distance_matrix(["a"], [b"a"]), TypeError, "beside bytes"),
        (lambda: hyperlz.distance_matrix(["a"], distance="ncd"), ValueError, "one of 'lzd'"),
        (lambda: hyperlz.distance_matrix([b""] * 10**6), ValueError, "needs 7.3 TiB"),
        (lambda: hyperlz.nearest_neighbors(["a", "b"], k=2), ValueError, "2 neighbors among 1"),
        (lambda: hyperlz.tree(["a", "b"], ["x", "x"]), ValueError, "named 'x'"),
        (lambda: hyperlz.tree(np.full((3, 3), np.nan), distance="precomputed"), ValueError, "not finite"),
        (lambda: hyperlz.symbolize([1.0, np.nan]), ValueError, "NaN"),
        (lambda: hyperlz.symbolize([1.0, 2.0], bins=-1), ValueError, "bins must be"),
        (lambda: hyperlz.symbolize([np.ones((2, 5)), np.ones((3, 5))]), ValueError, "3 channels"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
