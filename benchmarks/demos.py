"""Dialogues a second and peak memory of ``qraq demos``, at two sizes: python benchmarks/demos.py"""

from speed import measure

CASES = (("loc", 5_000), ("alias", 1_000), ("chain", 100), ("frontier", 30))


def demos(data, count, *flags):
    return measure("qraq", "demos", f"--data={data}", f"--count={count}", *flags)


def main():
    print("| Dataset | Flags | Count | A second | Peak MB |\n| --- | --- | --- | --- | --- |")
    for data, small in CASES:
        demos(data, 20, "--reasoning")  # compiles the kernels, if they are not cached
        for flags in ((), ("--reasoning",)):
            for count in (small, 10 * small):
                seconds, peak = demos(data, count, *flags)
                print(f"| {data} | {' '.join(flags)} | {count:,} | {count / seconds:,.0f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
