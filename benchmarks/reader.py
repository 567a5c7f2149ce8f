"""Build a copy of the book and read it in Chromium, into ``results/reader.csv``.

It needs Linux, the tests' requirements, and ``make browser-tools``.
"""

import gzip
import os
import re
import resource
import shutil
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.__main__ import HERE

ROOT = HERE.parent
MATHJAX = ROOT / ".venv/browser/node_modules/mathjax/es5/tex-svg-full.js"
# Send each control to an end that it is not at, and wait until the new picture is decoded.
SLOWEST_CONTROL_MS = """async () => {
    let slowest = 0;
    for (const explorer of document.querySelectorAll(".damlib-explorer"))
        for (const control of explorer.querySelectorAll("input, select")) {
            const start = performance.now();
            control.value = control.value === "0" ? (control.max ?? control.length - 1) : 0;
            control.dispatchEvent(new Event("input", { bubbles: true }));
            await explorer.querySelector("img").decode();
            slowest = Math.max(slowest, performance.now() - start);
        }
    return slowest;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: object) -> None:
        """Log nothing."""


def build(book: Path) -> tuple[float, str]:
    """Return the clock time of the build that ``make book`` runs, and its log."""
    tools = Path(sys.executable).parent
    command = [tools / "jupyter-book", "build", book, "-W", "-n", "--keep-going"]
    environment = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    start = time.perf_counter()
    log = subprocess.check_output(command, env=environment, text=True)
    return time.perf_counter() - start, log


def visit(browser: Browser, address: str) -> dict[str, float]:
    """Open a page with an empty cache, weigh what it loads, and then time its controls."""
    with browser.new_context() as context:
        tab, responses = context.new_page(), []
        tab.route(re.compile("mathjax"), lambda route: route.fulfill(path=MATHJAX))
        tab.on("response", lambda response: responses.append(response))
        tab.goto(address)
        tab.evaluate("async () => { await window.MathJax?.startup?.promise }")
        size = sum(len(gzip.compress(response.body(), 6)) for response in responses)
        tab.unroute_all()
        return {"megabytes": size / 1e6, "control_ms": tab.evaluate(SLOWEST_CONTROL_MS)}


def read_every_page(site: Path) -> pd.DataFrame:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    pages = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
    with sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        home = f"http://127.0.0.1:{server.server_port}"
        return pd.DataFrame(visit(browser, f"{home}/{page}.html") for page in pages)


def main() -> None:
    """Run the command."""
    with TemporaryDirectory() as folder:
        book = Path(folder) / "book"
        shutil.copytree(ROOT, book, ignore=shutil.ignore_patterns(".*", "_build"))
        cold, log = build(book)
        slowest_page = max(map(int, re.findall(r"ran \S+ in (\d+) s", log)))
        largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
        with (book / "book/mars-gmdh/mars.md").open("a", encoding="utf-8") as page:
            page.write("\nOne more sentence.\n")
        edited, _ = build(book)
        pages = read_every_page(book / "_build/html")
    lines = [
        ("A cold build, after installing (s)", cold, 600),
        ("A build after editing one page's prose (s)", edited, 60),
        ("The slowest page, with its explorer's frames (s)", slowest_page, 180),
        ("The largest kernel or other process of the build (MB)", largest, 1000),
        ("The slowest static control (ms)", pages["control_ms"].max(), 100),
        ("The heaviest page, compressed (MB)", pages["megabytes"].max(), 3),
    ]
    table = pd.DataFrame(lines, columns=["work", "measured", "target"])
    table.to_csv(HERE / "results" / "reader.csv", index=False, float_format="%.3g")
    print(table.to_string(index=False))


if __name__ == "__main__":
    main()
