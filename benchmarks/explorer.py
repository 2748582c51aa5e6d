"""The explorer on wikipedia-40m: a request against the library call, and 20 clients at once."""

import http.client
import json
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from harness import report, space

CLIENTS, EACH = 20, 10


def get(connection, path, **fields):
    connection.request("GET", f"/api/{path}?{urlencode(fields)}")
    response = connection.getresponse()
    assert response.status == 200, response.read()
    return response.read()


def medians(words, *functions):
    """Each function's median seconds for a word. They take turns, so that a busy moment hits all alike."""
    times = [[] for _ in functions]
    for word in words:
        for function, taken in zip(functions, times, strict=True):
            started = time.perf_counter()
            function(word)
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken) for taken in times]


def measure(wiki, address):
    words = [word for word in wiki.words.names[500:20_000:50] if word in wiki][: CLIENTS * EACH]
    expected, kept_open = {}, http.client.HTTPConnection(address)

    def library(word):
        expected[word] = wiki.neighbors(word, 10)

    def request(word, connection=kept_open):
        return json.loads(get(connection, "neighbors.json", word=word, n=10))["rows"]

    def visit(own_words):
        connection = http.client.HTTPConnection(address)
        return [request(word, connection) for word in own_words]

    call, served, fresh = medians(words, library, request, lambda word: visit([word]))
    detail = f"{1000 * served:.1f} ms against {1000 * call:.1f} ms"
    report("a neighbours request, times the library call", served / call, at_most=2, detail=detail)
    report("the same on a new connection", fresh / call, at_most=2, detail=f"{1000 * fresh:.1f} ms")

    shares = [words[client::CLIENTS] for client in range(CLIENTS)]
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = list(pool.map(visit, shares))
    detail = f"{len(words) / (time.perf_counter() - started):.0f} requests a second"
    right = [
        rows == expected[word].rows
        for share, answered in zip(shares, answers, strict=True)
        for word, rows in zip(share, answered, strict=True)
    ]
    report(
        f"share of right answers to {CLIENTS} clients at once",
        statistics.mean(right),
        at_least=1,
        detail=detail,
    )

    [drawn] = medians(words[:21], lambda word: get(kept_open, "neighbors.svg", word=word, n=20))
    report("ms for the map of 20 neighbours, a request of its own", 1000 * drawn)


def main():
    wiki = space("lsa", "wikipedia-40m")
    command = [sys.executable, "-m", "semspace", "explore", wiki.path, "--port", "0", "--no-browser"]
    started = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://([^/]+)", server.stderr.readline())[1]
            report("seconds from the command to a listening server", time.perf_counter() - started)
            measure(wiki, address)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
