from svmloss_cli import parallel


def test_results_keep_their_order():
    assert list(parallel.ordered_map(lambda n: n * n, range(50))) == [n * n for n in range(50)]


def test_only_a_few_items_are_read_ahead():
    taken = []
    items = (taken.append(n) or n for n in range(200))
    ahead = [len(taken) - n for n in parallel.ordered_map(int, items)]
    assert 1 < max(ahead) <= parallel.WORKERS + 1
