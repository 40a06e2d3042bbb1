"""Advances the blocks that `sparselife mapreduce split` wrote, round by round, on Spark.

    sparselife mapreduce split board.rle > blocks.txt
    spark-submit examples/spark_life.py blocks.txt work --rounds 4 -n 64
    LC_ALL=C sort -m work/round-4/part-* | sparselife mapreduce join -o later.rle

Each round is kept in a folder of its own. The same command takes up a job that was stopped, and
one with more rounds extends it.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pyspark import SparkContext, SparkFiles


def through(binary: str, words: list[str], records: Iterable[str]) -> Iterator[str]:
    """Pipes a partition through one filter, and fails the task if the filter fails.

    `RDD.pipe` would wait for ever if the records that feed it raised an error, so they are spooled.
    """
    with tempfile.TemporaryFile("w+") as spool:
        spool.writelines(record + "\n" for record in records)
        spool.seek(0)
        command = [SparkFiles.get(binary), "mapreduce", *words]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=spool, stdout=pipe, stderr=pipe, text=True) as child:
            assert child.stdout and child.stderr
            yield from (line.rstrip("\n") for line in child.stdout)
            message = child.stderr.read().strip()
    if child.returncode != 0:
        raise RuntimeError(f"sparselife mapreduce {words[0]}: status {child.returncode}: {message}")


def advance(spark: SparkContext, source: str, target: str, args: argparse.Namespace) -> None:
    """One round: map, shuffle and sort by key, reduce."""
    binary, depth = Path(args.binary).name, ["-n", str(args.generations)]
    partitions = args.partitions or spark.defaultParallelism
    (
        spark.textFile(source, partitions)
        .mapPartitions(partial(through, binary, ["map", *depth]))
        .map(lambda record: record.partition("\t")[::2])
        .repartitionAndSortWithinPartitions(partitions)
        .map("\t".join)
        .mapPartitions(partial(through, binary, ["reduce", *depth, "--threads", "1"]))
        .saveAsTextFile(target)
    )


def run(spark: SparkContext, args: argparse.Namespace) -> None:
    spark.addFile(args.binary)
    # PySpark has no public way to look at storage, so this is Hadoop's, through the JVM.
    jvm: Any = spark._jvm
    path = jvm.org.apache.hadoop.fs.Path
    storage = path(args.work).getFileSystem(spark._jsc.hadoopConfiguration())

    # Rounds that another input or another -n left behind must not pass for ours.
    digest = spark.textFile(args.blocks).map(lambda record: zlib.crc32(record.encode())).sum()
    job = path(f"{args.work}/job-{digest:x}-{args.generations}")
    if not storage.exists(job):
        if storage.exists(path(args.work)) and len(storage.listStatus(path(args.work))) > 0:
            sys.exit(f"error: {args.work} holds something other than this job: name an empty folder")
        storage.createNewFile(job)

    folders = [args.blocks] + [f"{args.work}/round-{n + 1}" for n in range(args.rounds)]
    finished = (n for n in range(args.rounds, 0, -1) if storage.exists(path(f"{folders[n]}/_SUCCESS")))
    for n in range(next(finished, 0) + 1, args.rounds + 1):
        storage.delete(path(folders[n]), True)
        advance(spark, folders[n - 1], folders[n], args)
        print(f"finished round {n}", flush=True)
    print(f"the result is in {folders[-1]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("blocks", help="the output of `split`, where the executors can read it")
    parser.add_argument("work", help="a folder for the rounds, on storage that the executors share")
    parser.add_argument("--rounds", type=int, required=True, help="how many rounds in all")
    parser.add_argument("-n", "--generations", type=int, required=True, help="generations in a round")
    parser.add_argument("--partitions", type=int, help="tasks in a stage (default: Spark's parallelism)")
    parser.add_argument("--binary", default="sparselife", help="the program to send to the executors")
    args = parser.parse_args()
    if min(args.rounds, args.generations, 1 if args.partitions is None else args.partitions) < 1:
        parser.error("--rounds, -n and --partitions must be 1 or more")
    found = shutil.which(args.binary) or parser.error(f"cannot find {args.binary}: see --binary")
    # Spark ships a symbolic link under the name of its target, so the executors must look for that name.
    args.binary = str(Path(found).resolve())
    with SparkContext(appName="sparselife") as spark:
        run(spark, args)


if __name__ == "__main__":
    main()
