"""Times a whole spark-submit of SalesReport.java, with a driver and two executor processes on loopback, on Kiln and on
the stock JVM in turn. Their results must be equal."""
from __future__ import annotations

import argparse
import datetime
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.cases import environment, first_difference
from tests.jdks import CACHE, OPTION_HELP, ROOT, choose_jdk

SPARK_VERSION = "4.1.2"
CUSTOMERS, PRODUCTS, DAYS = 100_000, 5_000, 730
SETTINGS = {
    "spark.master": "local-cluster[2,1,1024]",  # two workers, each with an executor of one core and 1 GB
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.sql.shuffle.partitions": "8",
    "spark.sql.session.timeZone": "UTC",
}


def find_spark(named: str | None) -> Path:
    """The job is in Java, so conda-forge's pyspark serves without Python or the rest of what it depends on."""
    if named:
        home = Path(os.environ.get("KILN_CALLED_FROM", "."), named).absolute()
        return home if (home / "jars").is_dir() else sys.exit(f"{named} is not a Spark installation: it has no jars/")
    prefix = CACHE / f"kiln-spark{SPARK_VERSION}"
    if not list(prefix.glob("conda-meta/pyspark-*.json")):
        if not shutil.which("micromamba"):
            sys.exit("micromamba is not installed; with a Spark from elsewhere, use --spark FOLDER")
        print(f"Installing Spark {SPARK_VERSION} in {prefix}", file=sys.stderr)
        subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix), "--no-deps",
                        "--override-channels", "--channel", "conda-forge", f"pyspark={SPARK_VERSION}"], check=True)
    return next(prefix.glob("**/pyspark/jars")).parent


def write_input(folder: Path, orders: int) -> None:
    dice = random.Random(1)
    countries = "BR CA DE ES FR GB IN IT JP MX NL US".split()
    words = "gift urgent fragile repeat bulk sample late door office weekend call first wrap spare".split()
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(day) for day in range(DAYS)]
    notes = [" ".join(dice.choices(words, k=dice.randint(1, 5))) for _ in range(10_000)]
    with open(folder / "customers.csv", "w") as out:
        for customer in range(CUSTOMERS):
            out.write(f"{customer},{dice.choice(countries)},{dice.choice(['home', 'trade', 'public'])}\n")
    with open(folder / "orders.csv", "w") as out:
        for order in range(orders):
            product = int(PRODUCTS * dice.random() ** 2)
            status = "cancelled" if dice.random() < 0.05 else "shipped"
            out.write(f"{order},{dice.randrange(CUSTOMERS)},sku-{product},{dice.choice(days)},{dice.randint(1, 9)},"
                      f"{(199 + product * 7919 % 20_000) / 100:.2f},{status},{dice.choice(notes)}\n")


def build_job(folder: Path, spark: Path, jdk: Path) -> None:
    subprocess.run([jdk / "bin/javac", "-nowarn", "-proc:none", "-cp", spark / "jars/*", "-d", folder / "classes",
                    ROOT / "bench/SalesReport.java"], check=True)
    subprocess.run([jdk / "bin/jar", "--create", "--file", folder / "job.jar", "-C", folder / "classes", "."],
                   check=True)


def submit(folder: Path, spark: Path, java_home: Path, flags: str) -> tuple[float, str]:
    """The seconds that it took, and its results."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        # The workers write under SPARK_HOME, so each run has its own.
        for name in "bin", "jars":
            Path(scratch, name).symlink_to(spark / name)
        scala = next(spark.glob("jars/spark-core_*.jar")).name.split("_")[1].split("-")[0]
        variables = {"JAVA_HOME": str(java_home), "SPARK_HOME": scratch, "SPARK_LOCAL_DIRS": scratch,
                     "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": scala}
        settings = SETTINGS | {f"spark.{role}.extraJavaOptions": flags for role in ("driver", "executor") if flags}
        command = ["bash", f"{scratch}/bin/spark-submit", "--class", "SalesReport",
                   *(word for key, value in settings.items() for word in ("--conf", f"{key}={value}")),
                   str(folder / "job.jar"), str(folder), f"{scratch}/sales"]
        start = time.monotonic()
        result = subprocess.run(command, cwd=scratch, env=environment(variables), capture_output=True, text=True)
        seconds = time.monotonic() - start
    if result.returncode or not result.stdout:
        sys.exit(f"{java_home}: exit {result.returncode}\n{result.stderr[-4000:]}")
    homes = re.findall(r"^executor \d+ (.*)$", result.stderr, re.MULTILINE)
    if homes != [str(java_home.resolve())] * 2:
        sys.exit(f"Two executors should have run from {java_home}, but these did: {homes}")
    return seconds, result.stdout


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/spark", description=__doc__)
    parser.add_argument("--jdk", help=OPTION_HELP)
    parser.add_argument("--spark", metavar="FOLDER", help=f"Spark 4; default: conda-forge's pyspark {SPARK_VERSION}")
    parser.add_argument("--runs", type=int, default=1, help="jobs on each side; the ratio is of the medians")
    parser.add_argument("--orders", type=int, default=1_000_000, help="rows of input")
    parser.add_argument("--flags", default="", help="more options for Kiln's driver and executors")
    parser.add_argument("--stock-flags", default="", help="the same for the stock JVM's")
    options = parser.parse_args()
    if options.runs < 1 or options.orders < 1:
        parser.error("there is nothing to run")
    jdk, spark = choose_jdk(options.jdk), find_spark(options.spark)
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_input(folder, options.orders)
        build_job(folder, spark, jdk.stock)
        for _ in range(options.runs):
            our_seconds, our_results = submit(folder, spark, jdk.kiln, options.flags)
            their_seconds, their_results = submit(folder, spark, jdk.stock, options.stock_flags)
            if difference := first_difference(their_results, our_results):
                sys.exit(f"The results differ: {difference}")
            print(f"Kiln {our_seconds:.1f} s, stock {their_seconds:.1f} s, with equal results", flush=True)
            ours.append(our_seconds)
            theirs.append(their_seconds)
    print(f"ratio {statistics.median(ours) / statistics.median(theirs):.2f}")


if __name__ == "__main__":
    main()
