"""Whole processes, timed in turn so that a busy moment hits all alike."""

import os
import statistics
import subprocess
import tempfile
import time
from typing import NamedTuple


class Job(NamedTuple):
    name: str
    command: list
    piped: object = None
    """A file to send through a pipe to standard input."""
    keeps_output: bool = True


class Result(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run_once(job):
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        feeder = subprocess.Popen(["cat", job.piped], stdout=subprocess.PIPE) if job.piped else None
        process = subprocess.Popen(
            job.command,
            stdin=feeder.stdout if feeder else subprocess.DEVNULL,
            stdout=output if job.keeps_output else subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if feeder:
            feeder.stdout.close()
            feeder.wait()
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{job.name} failed:\n{errors.read().decode()}")
        return Result(seconds, usage.ru_maxrss * 1024 / 1e6, output.read().decode())


def measure(jobs, rounds):
    """Each job's median time and highest peak memory. More than one round follows a warm-up."""
    runs = [[run_once(job) for job in jobs] for _ in range(rounds + (rounds > 1))][-rounds:]
    return {
        job.name: Result(
            statistics.median(run.seconds for run in own),
            max(run.megabytes for run in own),
            own[0].output,
        )
        for job, own in zip(jobs, zip(*runs, strict=True), strict=True)
    }
