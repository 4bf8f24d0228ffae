"""Measures svmloss against its peers and its targets. `make bench` prepares the environments."""

import argparse
import json
import math
import subprocess
from functools import partial
from pathlib import Path

from measure import Job, measure

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / ".bench"
DATA = WORK / "data"
OURS, NO_SCANNER = "svmloss", "svmloss, no scanner"
missed = []


def svmloss(name, *arguments, **settings):
    """Only Parquet and sparse data run on an install with extras."""
    needs_extras = any(str(argument).endswith((".parquet", ".svm")) for argument in arguments)
    program = WORK / ("extras" if needs_extras else "base") / "bin/svmloss"
    switch = ["env", "SVMLOSS_NO_SCANNER=1"] if name.startswith(NO_SCANNER) else []
    return Job(name, [*switch, program, *arguments], **settings)


def peer(name, script, *arguments, **settings):
    command = [WORK / "peers/bin/python", HERE / f"peers/with_{script}.py", *arguments]
    return Job(name, command, **settings)


def show(title, results):
    print(f"\n{title}")
    for name, result in results.items():
        print(f"  {name:<52}{result.seconds:8.2f} s{result.megabytes:7.0f} MB", flush=True)
    return {name: result.seconds for name, result in results.items()}


def target(what, value, most):
    verdict = "met" if value <= most else "MISSED"
    print(f"  -> {what}: {value:.3g}, target {most:g}: {verdict}", flush=True)
    if value > most:
        missed.append(what)


def check_same_loss(results):
    losses = {name: float(result.output) for name, result in results.items()}
    if not math.isclose(
        min(losses.values()), max(losses.values()), rel_tol=1e-6
    ):  # some are float32
        raise SystemExit(f"the losses differ: {losses}")


def check_same_groups(*outputs):
    ours, theirs = (sorted(line.split(",") for line in text.splitlines()[1:]) for text in outputs)
    for own, other in zip(ours, theirs, strict=True):
        if own[1] != other[1] or not math.isclose(float(own[2]), float(other[2]), rel_tol=1e-6):
            raise SystemExit(f"the groups differ: {own} and {other}")


def check_same_change(ours, theirs):
    own = [json.loads(ours)[key] for key in ("change", "standard_error")]
    if not all(map(partial(math.isclose, rel_tol=1e-6), own, map(float, theirs.split()))):
        raise SystemExit(f"the changes differ: {own} and {theirs}")


def start_up(options):
    table = HERE.parent / "samples/lecture.csv"
    imports = "import click, numpy, rich.console, rich.table"
    jobs = [Job("the imports alone", [WORK / "base/bin/python", "-c", imports])]
    jobs += [svmloss(OURS, table), svmloss("-f value", table, "-f", "value")]
    seconds = show("3 × 3 CSV, as a table", measure(jobs, 8 * options.rounds))
    target("a small table / the imports", seconds[OURS] / seconds["the imports alone"], 1.2)


def reading(options):
    polars = {"Polars, in batches": "polars_batches", "Polars, read whole": "polars"}
    works = [
        ("2,000,000 × 10 CSV", "tall.csv", OURS, polars, 0.5),
        ("1,000,000 × 10 CSV, 17 digits", "digits.csv", OURS, polars, 0.5),
        ("20,000 × 1,000 CSV", "wide.csv", OURS, polars, 0.5),
        ("1,000,000 × 10 JSON Lines", "tall.jsonl", OURS, polars, 0.25),
        ("5,000,000 × 10 .npz", "large.npz", OURS, {"NumPy": "numpy"}, 0.7),
        ("2,000,000 × 10 CSV, no compiler", "tall.csv", NO_SCANNER, {"loadtxt": "loadtxt"}, 1.05),
    ]
    for title, name, ours, scripts, most in works:
        path = DATA / name
        peers = [peer(called, script, path) for called, script in scripts.items()]
        results = measure([svmloss(ours, path, "-f", "value"), *peers], options.rounds)
        check_same_loss(results)
        seconds = show(f"{title}, {path.stat().st_size / 1e6:.0f} MB", results)
        target(f"{title} / fastest peer", seconds[ours] / min(map(seconds.get, scripts)), most)


def writing(options):
    tall, named = DATA / "tall.csv", DATA / "named.csv"
    jobs = [
        svmloss(OURS, tall, "-f", "csv", keeps_output=False),
        peer("Polars, in batches", "polars_writing", tall, keeps_output=False),
        svmloss("svmloss, with ids and class names", named, "-f", "csv", keeps_output=False),
    ]
    seconds = show("Every example of 2,000,000 × 10, to CSV", measure(jobs, options.rounds))
    target("-f csv / Polars", seconds[OURS] / seconds["Polars, in batches"], 0.5)


def evaluating(options):
    path, by, polars = DATA / "grouped.csv", ["--by", "source"], "Polars, group_by"
    jobs = [
        svmloss(OURS, path, "--summary"),
        svmloss("--by", path, *by, "-f", "csv"),
        svmloss("--histogram", path, "--histogram"),
        peer(polars, "polars_groups", path, "source"),
        svmloss("--by label", DATA / "tall.csv", "--by", "label", "-f", "csv"),
        peer(f"{polars} label", "polars_groups", DATA / "tall.csv", "label"),
    ]
    results = measure(jobs, options.rounds)
    check_same_groups(results["--by"].output, results[polars].output)
    check_same_groups(results["--by label"].output, results[f"{polars} label"].output)
    seconds = show("2,000,000 × 10 CSV, with a column of 4 groups", results)
    target("--by / the plain run", seconds["--by"] / seconds[OURS], 1.3)
    target("--by / Polars", seconds["--by"] / seconds[polars], 0.5)
    target("--by label / Polars", seconds["--by label"] / seconds[f"{polars} label"], 0.5)
    target("--histogram / the plain run", seconds["--histogram"] / seconds[OURS], 1.3)

    def streams(path):
        yield svmloss("--by --histogram", path, *by, "--histogram")
        yield svmloss("predict", "predict", path, "-f", "csv", keeps_output=False)

    once, tenfold = (measure(list(streams(file)), 1) for file in (path, DATA / "grouped10.csv"))
    show("Peak memory on the same file", once)
    show("At ten times the rows", tenfold)
    peak = max(result.megabytes for result in (*once.values(), *tenfold.values()))
    growth = max(tenfold[name].megabytes / once[name].megabytes for name in once)
    target("peak MB, evaluating", peak, 200)
    target("peak MB at ten times the rows / peak MB", growth, 1.25)


def comparing(options):
    def diff(name, old, new, *more):
        return svmloss(name, "diff", DATA / f"{old}.csv", DATA / f"{new}.csv", "-f", "json", *more)

    works = [
        ("by position", "tall", "tall.new", [], 0.55, 200),
        ("by id", "named", "named.new", [], 0.55, 200),
        ("by id, in another order", "named", "named.shuffled", ["join"], 0.85, 400),
    ]
    for how, old, new, join, most, megabytes in works:
        polars = peer("Polars", "polars_diff", DATA / f"{old}.csv", DATA / f"{new}.csv", *join)
        results = measure([diff(OURS, old, new), polars], options.rounds)
        check_same_change(results[OURS].output, results["Polars"].output)
        seconds = show(f"diff of two 2,000,000 × 10 CSV files, paired {how}", results)
        target(f"diff {how} / Polars", seconds[OURS] / seconds["Polars"], most)
        target(f"peak MB, diff {how}", results[OURS].megabytes, megabytes)
    results = measure([diff(OURS, "tall10", "tall10.new")], 1)
    show("diff by position, at ten times the rows", results)
    target("peak MB, diff at ten times the rows", results[OURS].megabytes, 200)
    results = measure([diff(OURS, "groups", "groups.new", "--by", "source")], 3)
    target("seconds, diff --by", show("diff --by, with 100,000 groups", results)[OURS], 8)


def memory(_):
    def jobs(stem):
        npy = [DATA / f"{stem}.npy", "--labels-file", DATA / f"{stem}.labels.npy"]
        inputs = {kind: [DATA / f"{stem}.{kind}"] for kind in ("csv", "jsonl", "npz", "parquet")}
        for form in ("value", "table", "csv", "jsonl", "json"):
            for kind, arguments in (inputs | {"npy": npy}).items():
                yield svmloss(f"{kind} to {form}", *arguments, "-f", form, keeps_output=False)
        for kind in ("csv", "jsonl"):
            piped = inputs[kind][0]
            yield svmloss(f"piped {kind} to json", "-f", "json", piped=piped, keeps_output=False)
        yield svmloss(f"{NO_SCANNER}, to csv", *inputs["csv"], "-f", "csv", keeps_output=False)

    once, tenfold = (measure(list(jobs(stem)), 1) for stem in ("tall", "tall10"))
    print("\nPeak memory and time, then at ten times the rows")
    for name in once:
        figures = (
            f"{run[name].seconds:8.2f} s{run[name].megabytes:7.0f} MB" for run in (once, tenfold)
        )
        print(f"  {name:<34}{''.join(figures)}")
    peaks = {name: max(once[name].megabytes, tenfold[name].megabytes) for name in once}
    target("peak MB, text and NumPy", max(v for k, v in peaks.items() if "parquet" not in k), 200)
    target("peak MB, Parquet", max(v for k, v in peaks.items() if "parquet" in k), 250)
    growth = sum(run.seconds for run in tenfold.values()) / sum(r.seconds for r in once.values())
    target("time at ten times the rows / time", growth, 11)


def training(options):
    path = options.images or DATA / "images4000.bin"
    jobs = [svmloss(OURS, "train", path, "--reg", "1", "-f", "value")]
    jobs += [peer("SGDClassifier(alpha=1)", "sklearn", "sgd", path)]
    results = measure(jobs, options.rounds)
    results |= measure([peer("LinearSVC(C=1e-4)", "sklearn", "svc", path)], 1)
    kind = "given" if options.images else "generated"
    seconds = show(
        f"Training on the {kind} images, to a loss of {results[OURS].output}"[:-1], results
    )
    target("train / SGDClassifier", seconds[OURS] / seconds["SGDClassifier(alpha=1)"], 0.3)
    target("train / LinearSVC", seconds[OURS] / seconds["LinearSVC(C=1e-4)"], 0.1)

    full = DATA / "images50000.bin"
    jobs = [
        svmloss(f"{OURS}, λ = {reg}", "train", full, "--reg", reg, "-f", "json")
        for reg in ("1", "0.01")
    ]
    results = measure(jobs, 1)
    show("Training on 50,000 × 3,072 generated images", results)
    for name, result in results.items():
        if not json.loads(result.output)["converged"]:
            raise SystemExit(f"{name} did not converge")
    target("seconds at full size", max(result.seconds for result in results.values()), 60)
    target("peak MB at full size", max(result.megabytes for result in results.values()), 1000)


def sparse_training(options):
    def train(name, path, *more):
        return svmloss(name, "train", DATA / path, *more, "-f", "value")

    as_counts = ["--no-standardize", "--reg", "0.001"]
    jobs = [
        train(OURS, "text20000.svm", *as_counts),
        peer("LinearSVC", "sklearn_text", DATA / "text20000.svm", "0.001"),
        train("2,000 × 10,000, with the default options", "text2000.svm"),
    ]
    results = measure(jobs, options.rounds)
    results |= measure([train("ten times the rows", "text200000.svm", *as_counts)], 1)
    seconds = show("Training on 20,000 documents of 50,000 words, in 10 classes", results)
    target("sparse train / LinearSVC", seconds[OURS] / seconds["LinearSVC"], 0.7)
    target("peak MB, sparse train", results[OURS].megabytes, 400)
    target("sparse train at ten times the rows", seconds["ten times the rows"] / seconds[OURS], 11)


def main():
    in_order = (
        start_up,
        reading,
        writing,
        evaluating,
        comparing,
        memory,
        training,
        sparse_training,
    )
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=Path, help="a CIFAR-10 batch to train on")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    subprocess.run([WORK / "peers/bin/python", HERE / "generate.py", DATA], check=True)
    for name in options.only:
        parts[name](options)
    print(f"\nMissed: {'; '.join(missed)}" if missed else "\nEvery target is met.")
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
