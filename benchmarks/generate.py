"""Writes the benchmark's data into a folder, unless it is there already."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

CLASSES = np.array(["plane", "car", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"])


def logits(rows, classes):
    """float32 scores of a classifier that is mostly right."""
    random = np.random.default_rng(0)
    labels = random.integers(classes, size=rows)
    scores = 3 * random.standard_normal((rows, classes), dtype=np.float32)
    scores[np.arange(rows), labels] += 6
    return scores, labels


def table(rows, classes):
    scores, labels = logits(rows, classes)
    return pl.DataFrame(scores, schema=[f"c{j}" for j in range(classes)]).with_columns(label=labels)


def in_full(path):
    """Doubles with all their digits, as Python writes them."""
    frame = table(1_000_000, 10)
    frame.with_columns(pl.col("^c.*$").cast(pl.Float64) / 1.1).write_csv(path)


def archive(path, rows):
    scores, labels = logits(rows, 10)
    np.savez(path, scores=scores, labels=labels)


def named(path):
    scores, labels = logits(2_000_000, 10)
    frame = pl.DataFrame(scores, schema=CLASSES.tolist()).with_columns(label=CLASSES[labels])
    ids = pl.format("img_{}", pl.int_range(pl.len())).alias("id")
    frame.select(ids, pl.all()).write_csv(path)


def grouped(path, groups=("web", "phone", "scanner", "studio")):
    """With a column of text that puts each example in one of these groups."""
    sources = np.random.default_rng(1).choice(groups, 2_000_000)
    table(2_000_000, 10).with_columns(source=sources).write_csv(path)


def retrained(source, path, is_shuffled=False):
    """The examples of a file, as a slightly different model scores them."""
    frame, random = pl.read_csv(source), np.random.default_rng(2)
    frame = frame.with_columns(
        (column + 0.3 * random.standard_normal(len(frame))).cast(pl.Float32)
        for column in frame.select(pl.col(pl.Float64))
    )
    (frame[random.permutation(len(frame))] if is_shuffled else frame).write_csv(path)


def json_lines(path):
    scores, labels = logits(1_000_000, 10)
    with path.open("w") as file:
        for row, label in zip(scores.astype(float).round(7).tolist(), labels.tolist(), strict=True):
            file.write(json.dumps({"scores": row, "label": label}) + "\n")


def ten_times(source, path, has_header):
    with source.open("rb") as rows, path.open("wb") as file:
        file.write(rows.readline() if has_header else b"")
        start = rows.tell()
        for _ in range(10):
            rows.seek(start)
            shutil.copyfileobj(rows, file)


def images(path, count):
    """CIFAR-10's layout. Smooth random pictures, in classes that overlap widely."""
    random = np.random.default_rng(0)
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(32), np.fft.fftfreq(32))) + 1 / 32

    def pictures(number):
        noise = random.standard_normal((number, 3, 32, 32), dtype=np.float32)
        noise = 0.4 * noise + noise.mean(axis=1, keepdims=True)
        smooth = np.fft.irfft2(np.fft.rfft2(noise) / frequency**1.4, (32, 32)).reshape(number, -1)
        return smooth / smooth.std()

    templates = pictures(10)
    with path.open("wb") as file:
        for _ in range(count // 1000):
            labels = random.integers(10, size=1000)
            pixels = np.clip(125 + 60 * pictures(1000) + 3 * templates[labels], 0, 255)
            file.write(np.column_stack([labels, pixels]).astype(np.uint8).tobytes())


def documents(path, count, vocabulary, classes):
    """svmlight rows of unit length. Of a document's 120 words, about 7 belong to its class."""
    random = np.random.default_rng(0)
    labels, shape = random.integers(classes, size=count), (count, 120)
    topics = random.integers(vocabulary, size=(classes, 300))
    telling = topics[labels[:, None], random.integers(300, size=shape)]
    common = np.exp(random.uniform(0, np.log(vocabulary), shape)).astype(int) - 1  # by Zipf's law
    words = np.where(random.random(shape) < 0.06, telling, common)
    cells = np.repeat(np.arange(count), shape[1]), words.ravel()
    counts = csr_matrix((np.ones(words.size), cells), (count, vocabulary))
    counts.data = (1 + np.log(counts.data)) * np.log(counts.indices + 2)  # rare words weigh more
    rows = normalize(counts)
    with path.open("w") as file:
        for label, row in zip(labels, rows, strict=True):
            print(label, *map("{}:{:.4f}".format, row.indices + 1, row.data), file=file)


def main(folder):
    writers = {
        "tall.csv": lambda path: table(2_000_000, 10).write_csv(path),
        "wide.csv": lambda path: table(20_000, 1000).write_csv(path),
        "digits.csv": in_full,
        "named.csv": named,
        "grouped.csv": grouped,
        "grouped10.csv": lambda path: ten_times(folder / "grouped.csv", path, has_header=True),
        "groups.csv": lambda path: grouped(path, [f"g{n}" for n in range(100_000)]),
        "groups.new.csv": lambda path: retrained(folder / "groups.csv", path),
        "large.npz": lambda path: archive(path, 5_000_000),
        "tall.jsonl": json_lines,
        "tall10.csv": lambda path: ten_times(folder / "tall.csv", path, has_header=True),
        "tall10.jsonl": lambda path: ten_times(folder / "tall.jsonl", path, has_header=False),
        "tall.new.csv": lambda path: retrained(folder / "tall.csv", path),
        "named.new.csv": lambda path: retrained(folder / "named.csv", path),
        "named.shuffled.csv": lambda path: retrained(folder / "named.csv", path, is_shuffled=True),
        "tall10.new.csv": lambda path: ten_times(folder / "tall.new.csv", path, has_header=True),
        "images4000.bin": lambda path: images(path, 4000),
        "images50000.bin": lambda path: images(path, 50_000),
        "text2000.svm": lambda path: documents(path, 2000, 10_000, 2),
        "text20000.svm": lambda path: documents(path, 20_000, 50_000, 10),
        "text200000.svm": lambda path: documents(path, 200_000, 50_000, 10),
    }
    for stem, rows in (("tall", 2_000_000), ("tall10", 20_000_000)):
        writers |= {
            f"{stem}.npy": lambda path, rows=rows: np.save(path, logits(rows, 10)[0]),
            f"{stem}.labels.npy": lambda path, rows=rows: np.save(path, logits(rows, 10)[1]),
            f"{stem}.npz": lambda path, rows=rows: archive(path, rows),
            f"{stem}.parquet": lambda path, rows=rows: table(rows, 10).to_pandas().to_parquet(path),
        }
    folder.mkdir(parents=True, exist_ok=True)
    for name, write in writers.items():
        if not (folder / name).exists():
            print(f"generating {name}", file=sys.stderr)
            write(folder / f"draft.{name}")
            (folder / f"draft.{name}").rename(folder / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
