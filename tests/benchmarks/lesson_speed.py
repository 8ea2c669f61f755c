"""Time each notebook under papermill, against one that only imports the libraries.

uv run python tests/benchmarks/lesson_speed.py
"""

import tempfile

from command_timing import NOTEBOOKS, build_floor_command, build_papermill_command, measure_command

ROUND_COUNT = 3

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as output_directory:
        commands = {"floor": build_floor_command(output_directory)}
        commands |= {
            path.stem: build_papermill_command(path, output_directory) for path in NOTEBOOKS
        }
        # Interleave the runs, so that changes in system load affect every notebook equally.
        rounds = [
            {name: measure_command(command) for name, command in commands.items()}
            for _ in range(ROUND_COUNT)
        ]
    seconds = {name: min(results[name][0] for results in rounds) for name in commands}
    print("| Notebook | Seconds | Times the floor | Peak MB |\n|---|---|---|---|")
    for name, best_seconds in seconds.items():
        peak_megabytes = max(results[name][1] for results in rounds)
        ratio = best_seconds / seconds["floor"]
        print(f"| {name} | {best_seconds:.1f} | {ratio:.1f} | {peak_megabytes:.0f} |")
